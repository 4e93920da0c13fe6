"""Print a knowledge graph of people, firms and cities, as triples.

    python examples/make_facts.py > facts.triples

Two rules hold: 80% of people live where their firm is, and 90% of couples live in one city. A third
is the habit of one large firm alone, whose staff all studied at the school that it funds.
"""

import random

PEOPLE, FIRMS, SCHOOLS, CITIES, LARGE_STAFF = 3000, 200, 40, 100, 600


def facts(rng):
    seats = [rng.randrange(CITIES) for _ in range(FIRMS)]
    for firm, city in enumerate(seats):
        yield f"firm{firm}", "based_in", f"city{city}"
    yield "firm0", "funds", "school0"
    homes = []
    for person in range(PEOPLE):
        firm = 0 if person < LARGE_STAFF else rng.randrange(1, FIRMS)
        homes.append(seats[firm] if rng.random() < 0.8 else rng.randrange(CITIES))
        yield f"person{person}", "works_at", f"firm{firm}"
        yield f"person{person}", "lives_in", f"city{homes[-1]}"
        yield f"person{person}", "studied_at", f"school{firm and rng.randrange(SCHOOLS)}"
    for person, city in enumerate(homes[::3]):
        home = city if rng.random() < 0.9 else rng.randrange(CITIES)
        yield f"person{3 * person}", "married_to", f"spouse{person}"
        yield f"spouse{person}", "lives_in", f"city{home}"


if __name__ == "__main__":
    for fact in facts(random.Random(1)):
        print(*fact, sep="\t")
