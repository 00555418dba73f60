# The command outside the checkout: release archives, and sweeps on a cluster.

.PHONY: dist
dist: ## build the command for Linux, macOS and Windows into dist/
	$(need_go)
	go run ./coarsesbm/internal/dist dist

.PHONY: slurm-check
slurm-check: export PATH := $(PATH):/usr/sbin
slurm-check: ## try the job-array script on a one-node Slurm (Linux)
	$(need_go)
	$(call need,slurmctld,run apt-get install slurm-wlm)
	$(call need,munged,run apt-get install munge)
	$(call need,ip,run apt-get install iproute2)
	go build -o .tools/bin/coarsesbm ./coarsesbm/cmd/coarsesbm
	sh coarsesbm/sweep/slurm/check.sh .tools/bin/coarsesbm
