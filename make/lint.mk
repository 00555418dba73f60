# The linter has a module of its own, which pins it and keeps its dependencies out of the others.
MODULES := . kernel

.PHONY: lint
lint: $(STAMPS)/golangci-lint ## run go vet and golangci-lint on every module, tests included
	@linter="$$PWD/.tools/bin/golangci-lint"; for module in $(MODULES); do \
		echo "lint $$module"; (cd "$$module" && go vet ./... && "$$linter" run) || exit 1; \
	done

$(STAMPS)/golangci-lint: .ci/lint/go.mod | prerequisites
	GOBIN="$$PWD/.tools/bin" go -C .ci/lint install tool
	@touch $@
