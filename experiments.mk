# The thesis's experiments: make facebook, dblp, barabasi or experiments. See docs/experiments.md.
#
#   DATA=folder       import the publishers' files from copies in it, and download nothing
#   ONLY="NAME ..."   run just these of a target's experiments
#   JOBS=N  TIME_LIMIT=10m  SCHEDULER=tcp://HOST:PORT   passed to each run; none changes a result

CONFIGS ?= configs
GRAPHS ?= data
RUNS ?= results/experiments

sets_facebook := facebook-pages facebook-uniform facebook-mhrw
sets_dblp := dblp-0305 dblp-0507
sets_barabasi := barabasi-2 barabasi-3 barabasi-4 barabasi-5 barabasi-6
sets_experiments := $(sets_facebook) $(sets_dblp) $(sets_barabasi)

asked := $(foreach goal,$(MAKECMDGOALS),$(sets_$(goal)))
chosen := $(filter $(or $(ONLY),%),$(filter $(asked),$(sets_experiments)))
import_flag = $(if $(DATA),$(if $(filter $(sets_barabasi),$*),,--from "$(DATA)"))
run_flags := $(if $(JOBS),--jobs $(JOBS)) $(if $(TIME_LIMIT),--time-limit $(TIME_LIMIT)) \
	$(if $(SCHEDULER),--scheduler $(SCHEDULER))

.PHONY: facebook dblp barabasi experiments experiments-table

# All the goals of one call share a table.
facebook dblp barabasi experiments: experiments-table
	@:

experiments-table: $(chosen:%=$(RUNS)/%.complete)
	$(if $(chosen),,$(error ONLY names none of: $(asked)))
	@$(GMINER) runs $(chosen:%=$(RUNS)/%)
	@for name in $(chosen); do \
		if [ -e $(GRAPHS)/$$name/graph.lg ] && [ ! -e $(RUNS)/$$name.complete ]; then \
			echo "$$name is not complete. The same command carries on." >&2; failed=1; \
		fi; \
	done; exit $${failed:-0}

# A set that can't be had leaves no graph, so the next call tries again.
$(sets_experiments:%=$(GRAPHS)/%/graph.lg): $(GRAPHS)/%/graph.lg: | $(VENV)/installed
	@$(GMINER) datasets get $* --to $(@D) $(import_flag) >/dev/null \
		|| { [ $$? -le 2 ] && echo "Skipping $*." >&2 && $(if $(filter $(sets_barabasi),$*),false,true); }

# Only this stamp tells make that a run is complete: the folder's files are written either way.
# --overwrite replaces the results of another graph or config, and still resumes the same run.
# Status 3, the time limit, lets the other runs go on. Plain lines of progress can mix under -j.
$(sets_experiments:%=$(RUNS)/%.complete): $(RUNS)/%.complete: $(CONFIGS)/%.yaml \
		$(GRAPHS)/%/graph.lg $(RUNS)/%/run.json $(RUNS)/%/patterns.parquet | $(VENV)/installed
	@rm -f $@; [ -e $(GRAPHS)/$*/graph.lg ] || exit 0; \
	mkdir -p $(RUNS); echo "Mining $*. Its tables go to $(RUNS)/$*.txt." >&2; \
	TERM=dumb $(GMINER) mine $(GRAPHS)/$*/graph.lg --config $< --out $(RUNS)/$* --overwrite \
		$(run_flags) >$(RUNS)/$*.txt || { [ $$? -eq 3 ]; exit; }; \
	if $(GMINER) runs --check $(RUNS)/$* >/dev/null; then touch $@; fi

# A result that is missing, or was written after its stamp, makes the stamp stale.
$(foreach name,run.json patterns.parquet,$(sets_experiments:%=$(RUNS)/%/$(name))): ;
