# Shell functions that turn an environment file into a cached conda environment. Source this file.

find_installer() {
  for installer in micromamba mamba conda; do
    command -v "$installer" >/dev/null 2>&1 && return
  done
  echo "error: grince needs micromamba, mamba or conda: see https://mamba.readthedocs.io to get one" >&2
  exit 1
}

# use_environment FILE: sets $prefix to FILE's environment, which is made on first use.
use_environment() {
  variant=cpu_generic
  [ "$(uname -sm)" = "Linux x86_64" ] && variant=cpu_mkl
  packages=$(sed "s/=cpu_\*/=$variant*/" "$1")
  key=$(printf '%s\n' "$packages" | cksum | cut -d ' ' -f 1)
  prefix=${XDG_CACHE_HOME:-$HOME/.cache}/grince/environments/$key
  [ -e "$prefix/.complete" ] && return

  find_installer
  echo "Installing the packages of $1 in $prefix" >&2
  rm -rf "$prefix"
  mkdir -p "$(dirname "$prefix")"
  printf '%s\n' "$packages" >"$prefix.yml"
  "$installer" env create --yes --quiet --prefix "$prefix" --file "$prefix.yml" >&2
  touch "$prefix/.complete"
}

# in_environment COMMAND...: runs it with the compilers and flags of $prefix.
in_environment() {
  find_installer
  "$installer" run --prefix "$prefix" "$@"
}
