VERSION = 0.1.0
PREFIX ?= /usr/local

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
BUILD ?= build

# SANITIZE=1 is ASan and UBSan; SANITIZE=thread is TSan. Each has its own folder.
ifeq ($(SANITIZE),1)
  BUILD = build/asan
  INSTRUMENT = -fsanitize=address,undefined -fno-sanitize-recover=all -O1
else ifeq ($(SANITIZE),thread)
  BUILD = build/tsan
  INSTRUMENT = -fsanitize=thread -O1
else ifeq ($(SANITIZE),fuzz)
  BUILD = build/fuzz
  INSTRUMENT = -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all -O1
  CC = clang
  CXX = clang++
endif

# STRICT=1, which CI sets, makes them errors: a newer compiler should not stop a user's build.
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef \
  -Wno-missing-field-initializers $(if $(STRICT)$(CI),-Werror)
C_WARNINGS = $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes -Wvla
DEFINES = -D_GNU_SOURCE -DMATHLIB_STANDALONE -DROY_VERSION='"$(VERSION)"' -Ilib -Iinclude -Icmd
# No fused multiply-add, so that a seed gives the same bytes on every processor.
C_LANGUAGE = -std=c11 -ffp-contract=off $(DEFINES)
CXX_LANGUAGE = -std=c++17 -DNDEBUG $(DEFINES)
LIBRARIES = -pthread -Wl,--as-needed -lsimdjson -ljq -lcsv -lexpat -lRmath -lxxhash -lz -lstdc++ -ldl -lm

find = $(sort $(shell find $(wildcard $(1)) -type f -name '$(2)'))
objects = $(patsubst %,$(BUILD)/%.o,$(basename $(1)))

COMMANDS := $(notdir $(patsubst %/main.c,%,$(wildcard cmd/roy-*/main.c)))
PROGRAMS := $(COMMANDS:%=$(BUILD)/bin/%)
LIB_SOURCES := $(call find,lib,*.c) lib/core/binding.cpp
CMD_SOURCES := $(call find,cmd,*.c)
UNIT_SOURCES := $(wildcard test/unit/*/*.c)
FUZZ_SOURCES := $(wildcard test/fuzz/*.c test/fuzz/*/*.c)

.PHONY: all setup demo test conformance test-cluster bench fuzz lint format install uninstall \
  dist deb clean
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.SECONDARY:

all: $(PROGRAMS)

# With `make -j setup test`, nothing may start before the packages are there.
AFTER_SETUP = $(filter setup,$(MAKECMDGOALS))

setup:
	@scripts/setup $(MAKECMDGOALS)

$(BUILD)/%.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(CC) $(C_LANGUAGE) $(if $(filter test/%,$<),-Itest/unit -Wall,$(C_WARNINGS)) $(CPPFLAGS) \
	  $(CFLAGS) $(INSTRUMENT) -pthread -MMD -MP -c $< -o $@

$(BUILD)/%.o: %.cpp | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(CXX) $(CXX_LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CXXFLAGS) $(INSTRUMENT) -MMD -MP -c $< -o $@

# Archives let the linker take only what a program uses. Thin ones cost no copying.
archive = mkdir -p $(@D) && rm -f $@ && $(AR) rcsT $@ $^
link = $(CC) $(CFLAGS) $(INSTRUMENT) $(LDFLAGS) $^ $(LIBRARIES) $(LDLIBS) -o $@
command_objects = $(call objects,$(filter-out cmd/$(1)/main.c,$(filter cmd/$(1)/%,$(CMD_SOURCES))))
# A test under a folder named for a command is linked with that command's code.
command_archive = $(patsubst %,$(BUILD)/%.a,$(filter $(COMMANDS),$(subst /, ,$(dir $(1)))))

$(BUILD)/libroy.a: $(call objects,$(LIB_SOURCES))
	@$(archive)

$(COMMANDS:%=$(BUILD)/%.a): $(BUILD)/%.a: $$(call command_objects,$$*)
	@$(archive)

$(PROGRAMS): $(BUILD)/bin/%: $(BUILD)/cmd/%/main.o $(BUILD)/%.a $(BUILD)/libroy.a
	@mkdir -p $(@D)
	$(link)

$(UNIT_SOURCES:%.c=$(BUILD)/%): $(BUILD)/%: $(BUILD)/%.o $$(call command_archive,$$*) $(BUILD)/libroy.a
	$(link)

$(FUZZ_SOURCES:%.c=$(BUILD)/%): $(BUILD)/%: $(BUILD)/%.o $$(call command_archive,$$*) $(BUILD)/libroy.a
	$(link) -fsanitize=fuzzer

-include $(patsubst %.o,%.d,$(call objects,$(LIB_SOURCES) $(CMD_SOURCES) $(UNIT_SOURCES) $(FUZZ_SOURCES)))

export ROY_BUILD = $(abspath $(BUILD))

demo: all
	@PATH="$$ROY_BUILD/bin:$$PATH" scripts/demo

TESTS = $(UNIT_SOURCES) $(wildcard test/*.bats)
test: $(if $(filter %.bats,$(TESTS)),all) $(patsubst %.c,$(BUILD)/%,$(filter %.c,$(TESTS)))
	@test/run $(TESTS)

conformance: all
	@test/run test/conformance/*.bats

test-cluster: all
	@test/cluster/run

BENCH = *
bench: all
	@for script in test/bench/$(BENCH).sh; do $$script || exit; done

FUZZ = *
FUZZ_SECONDS = 600
FUZZERS = $(basename $(wildcard test/fuzz/$(FUZZ).c test/fuzz/*/$(FUZZ).c))
fuzz: | $(AFTER_SETUP)
	@$(MAKE) --no-print-directory SANITIZE=fuzz $(FUZZERS:%=build/fuzz/%)
	@test/fuzz/run $(FUZZ_SECONDS) $(FUZZERS:%=build/fuzz/%)

FILES = $(call find,cmd lib include test examples scripts completions man .ci,*)
lint format: | $(AFTER_SETUP)
	@C_FLAGS='$(subst ',,$(C_LANGUAGE)) -Itest/unit' CXX_FLAGS='$(subst ',,$(CXX_LANGUAGE))' \
	  scripts/lint $(if $(filter format,$@),--fix) $(FILES)

install: all
	@scripts/install install '$(DESTDIR)' '$(PREFIX)' $(VERSION) $(PROGRAMS)

uninstall:
	@scripts/install uninstall '$(DESTDIR)' '$(PREFIX)' $(VERSION) $(PROGRAMS)

dist:
	@mkdir -p build
	git archive --prefix=roy-$(VERSION)/ -o build/roy-$(VERSION).tar.gz HEAD

deb: all
	@scripts/deb $(VERSION) $(PROGRAMS)

clean:
	rm -rf build
