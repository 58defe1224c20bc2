#!/bin/bash
# One shard of a campaign for each task of a Slurm job array:
#
#   sbatch --array=0-7 campaign.sbatch SPEC COUNT SEED 8 FOLDER [ROY-EXEC OPTION]...
#   roy-stats FOLDER/shard-*.ndjson
#
# A task that is requeued, or submitted again as with --array=3, goes on where it stopped.
# Keep to one task for each: srun would give the same jobs to every one.
#SBATCH --job-name=roy
#SBATCH --ntasks=1
#SBATCH --requeue
set -euo pipefail

if [[ $# -lt 5 || -z ${SLURM_ARRAY_TASK_ID-} ]]; then
  echo "usage: sbatch --array=0-LAST campaign.sbatch SPEC COUNT SEED SHARDS FOLDER [OPTION]..." >&2
  exit 2
fi
spec=$1 count=$2 seed=$3 shards=$4 folder=$5
shard=$SLURM_ARRAY_TASK_ID

mkdir -p -- "$folder"
roy-sample -f "$spec" -n "$count" --seed "$seed" --shard "$shard/$shards" |
  roy-exec -j "${SLURM_CPUS_ON_NODE:-1}" --resume "$folder/shard-$shard.ndjson" "${@:6}" >/dev/null
