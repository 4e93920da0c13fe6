from gminer.cli import run

run()
