#!/bin/sh
#SBATCH --job-name=coarsesbm
#SBATCH --output=coarsesbm-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --cpus-per-task=1
#SBATCH --time=1:00:00
#SBATCH --requeue
#
# Runs one shard of a sweep in each task of a job array:
#
#   sbatch --array=1-8 sweep.sbatch spec.toml results 8
#   sbatch --array=2,5 sweep.sbatch spec.toml results 8    # resume those that merge names
#
# The number of shards is an argument because a resumed array has fewer tasks.
# Set COARSESBM to the command's path if it is not on PATH.
set -eu

if [ $# -ne 3 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
	echo "usage: sbatch --array=1-SHARDS sweep.sbatch SPEC.toml DIR SHARDS" >&2
	exit 2
fi

export GOMAXPROCS="${SLURM_CPUS_PER_TASK:-1}"
exec "${COARSESBM:-coarsesbm}" sweep "$1" --out "$2" --shard "$SLURM_ARRAY_TASK_ID/$3"
