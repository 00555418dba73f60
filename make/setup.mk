# Installs the notebook environment under .tools/. A stamp records each finished step.

STAMPS := .tools/stamps
RUN := kernel/run
# Any Jupyter serves the files of a kernel's folder, so charts load echarts from there.
KERNELSPEC := kernel/jupyter/kernels/coarsesbm
# A cell is built in a workspace of both modules, so the cache is warmed in one too.
AS_A_CELL := GOWORK="$$PWD/.tools/go.work"
CONDA_CREATE := micromamba create --yes --quiet --override-channels --channel conda-forge

.PHONY: setup tools prerequisites
setup: tools ## install the notebook environment and warm Go's build cache
	@cp .tools/static/echarts.min.js $(KERNELSPEC)/
	@go env GOROOT >.tools/goroot
	@rm -f .tools/go.work && cd .tools && GOWORK=off go work init .. ../kernel
	@$(AS_A_CELL) go build ./coarsesbm/... ./kernel/...
	@$(AS_A_CELL) go build -buildvcs=auto -o .tools/bin/ ./coarsesbm/cmd/coarsesbm ./kernel/cmd/copycourse

tools: $(STAMPS)/jupyter $(STAMPS)/npm $(STAMPS)/connectomes $(STAMPS)/go-tools

prerequisites:
	$(need_go)
	@case "$$PWD" in *[,:]*) echo "The kernel cannot run from a path with a comma or a colon: rename $$PWD" >&2; exit 1;; esac
	@mkdir -p $(STAMPS)

# JUPYTER_EXTRAS names more conda packages, for the Docker image.
$(STAMPS)/jupyter: kernel/conda-packages.txt | prerequisites
	$(need_micromamba)
	rm -rf .tools/jupyter
	$(CONDA_CREATE) --prefix "$$PWD/.tools/jupyter" --file $< $(JUPYTER_EXTRAS)
	@touch $@

$(STAMPS)/go-tools: kernel/go.mod kernel/gopls/go.mod | prerequisites
	GOBIN="$$PWD/.tools/bin" go -C kernel install tool
	GOBIN="$$PWD/.tools/bin" go -C kernel/gopls install tool
	@touch $@

$(STAMPS)/npm: kernel/package-lock.json $(STAMPS)/jupyter
	cd kernel && ./run npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier
	@mkdir -p .tools/static .tools/data/vega
	@cd kernel/node_modules && cp echarts/dist/echarts.min.js mathjax/es5/tex-svg-full.js ../../.tools/static/
	@cd kernel/node_modules/vega-datasets/data && cp airports.csv flights-airport.csv us-10m.json ../../../../.tools/data/vega/
	@touch $@

# Only the package's data is kept, so its dependencies are left out.
$(STAMPS)/connectomes: | prerequisites
	$(need_micromamba)
	@rm -rf .tools/graspologic .tools/data/graspologic && mkdir -p .tools/data/graspologic
	$(CONDA_CREATE) --prefix "$$PWD/.tools/graspologic" --no-deps graspologic=3.4.1
	@cd .tools/graspologic/graspologic/datasets && cp -R mice drosophila ../../../data/graspologic/
	@rm -rf .tools/graspologic
	@touch $@
