
# A long simulation as one job for each FPGA, after one that records the unsplit design. LAUNCH starts each of them.
#
#   make -j -k replay-all RECORD='--words 1000000'    check every FPGA, with these flags for `kerf record`
#   make replay-on-NAME                               check one; `make record-words` only records

KERF ?= kerf
RECORD ?=

recording := sim/replay/recording/index.json

# As in a build, the product is dated at the start of its job.
define replay_job
@rm -f $@ && touch $(1)
$(LAUNCH) $(KERF) $(2)
@test -f $@ || { echo "$@ was not made. Does LAUNCH wait for its job?" >&2; exit 1; }
@touch -r $(1) $@
endef

# Puts $@.new in place if it differs. The shell finds the files, so that their names may have any character.
keep_if_same = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

.PHONY: record-words replay-all replay-always
record-words: $(recording)
replay-all:

sim/replay/flags: export KERF_RECORD := $(RECORD)
sim/replay/flags: replay-always
	@mkdir -p $(@D) && printf '%s\n' "$$KERF_RECORD" > $@.new && $(keep_if_same)
	@cat sim/replay/recording/sources.txt 2>/dev/null | while IFS= read -r file; do \
	    if [ ! -e "$$file" ] || [ "$$file" -nt $(recording) ]; then touch $@; fi; done

$(recording): FPGA = recording
$(recording): sim/replay/flags
	$(call replay_job,sim/replay/started,record . $(RECORD))

sim/replay/fpga/%/files: replay-always
	@mkdir -p $(@D) && find -L fpga/$* system -path fpga/$*/vendor -prune -o -path system/src -prune -o \
	    -type f -exec cksum {} + | sort > $@.new && $(keep_if_same)

define replay_rules
.PHONY: replay-on-$(1)
replay-all: replay-on-$(1)
replay-on-$(1): sim/replay/fpga/$(1)/passed.txt
sim/replay/fpga/$(1)/passed.txt: FPGA = $(1)
sim/replay/fpga/$(1)/passed.txt: $(recording) sim/replay/fpga/$(1)/files
	$$(call replay_job,$$(@D)/started,replay . $(1))
endef
