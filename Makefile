# Every target installs what it needs inside this checkout. See environment.md.

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:

# $(call need,PROGRAM,HOW TO INSTALL IT) is a recipe line that stops when PROGRAM is absent.
need = @command -v "$(1)" >/dev/null || { echo "$(1) is not installed: $(2)" >&2; exit 1; }
need_go = $(call need,go,get Go 1.26 or later from https://go.dev/doc/install)
need_conda = $(call need,$(CONDA),see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html (mamba or conda will do too))

# Set-up comes first, since the other files' rules name its variables.
include make/setup.mk
include $(filter-out make/setup.mk,$(wildcard make/*.mk))

.PHONY: help
help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1	/p' $(MAKEFILE_LIST) | sort | expand -t 18
