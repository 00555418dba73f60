#!/bin/sh
# The image's entry point: copies the course to ~/work, then runs its arguments there, or a server.
set -eu
work=$HOME/work
if ! mkdir -p "$work" || [ ! -w "$work" ]; then
	echo "UID $(id -u) cannot write to $work. Run the container as the folder's owner: --user \"\$(id -u):\$(id -g)\"" >&2
	exit 1
fi
copycourse /opt/coarsesbm/notebooks "$work"
cd "$work"

case "${1:--}" in
-*) ;; # no command, or only the server's options
*) exec "$@" ;;
esac
if [ -n "${JUPYTERHUB_API_TOKEN:-}" ]; then
	exec jupyterhub-singleuser --ip=0.0.0.0 "$@"
fi
# 0.0.0.0 is the container's own network; the host publishes the port on 127.0.0.1 alone.
exec jupyter lab --ip=0.0.0.0 --no-browser "$@"
