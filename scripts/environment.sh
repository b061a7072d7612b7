# Sourced by the other scripts. Creates the conda-forge environment when it is missing or
# environment.yml has changed, and puts its tools first on PATH.
#
# CLINICFACE_ENV chooses the folder. The built program loads its libraries from there.
# A script that sets with_cuda gets a second environment beside it, with LibTorch for CUDA.

# zsh, a Mac's usual shell, names a sourced file in $0.
root=$(cd "$(dirname "${BASH_SOURCE[0]:-$0}")/.." && pwd)
data_home=${XDG_DATA_HOME:-$HOME/.local/share}/clinicface
env_prefix=${CLINICFACE_ENV:-$data_home/env}${with_cuda:+-cuda}

conda_platform() {
  case "$(uname -s)-$(uname -m)" in
    Linux-x86_64) echo linux-64 ;;
    Linux-aarch64) echo linux-aarch64 ;;
    Darwin-arm64) echo osx-arm64 ;;
    Darwin-x86_64) echo osx-64 ;;
    *) echo "error: no conda-forge packages for $(uname -sm)." >&2 && return 1 ;;
  esac
}

find_installer() {
  local name
  for name in micromamba mamba conda "$data_home/micromamba"; do
    command -v "$name" && return
  done
  local address
  address=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$(conda_platform)
  echo "Downloading micromamba from $address" >&2
  mkdir -p "$data_home"
  if ! curl -fsSL "$address" -o "$data_home/micromamba.part"; then
    echo "error: the download failed. Install micromamba, mamba or conda, and run this again." >&2
    return 1
  fi
  chmod +x "$data_home/micromamba.part"
  mv "$data_home/micromamba.part" "$data_home/micromamba"
  echo "$data_home/micromamba"
}

wanted_packages() {
  local edits=${with_cuda:+s/=cpu_mkl/=cuda129_mkl/;}
  # MKL exists for x86-64 alone. A Mac compiles with clangxx, and has a linker of its own.
  [[ $(conda_platform) == *-64 ]] || edits+='s/=cpu_mkl/=cpu_generic/;'
  [[ $(conda_platform) != osx-* ]] || edits+='/ cxx-compiler=/d;/ mold=/d;'
  sed -e "$edits" "$root/environment.yml"
}

create_environment() {
  local installer scratch action=create
  installer=$(find_installer) || return
  scratch=$(mktemp -d)
  wanted_packages >"$scratch/environment.yml"
  [[ -d $env_prefix/conda-meta ]] && action=update
  echo "Installing the libraries into $env_prefix" >&2
  # The machine that builds may have no GPU.
  [[ -z ${with_cuda:-} ]] || export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9}
  # With --quiet, micromamba would not say why it failed.
  if ! CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$installer" env "$action" --prefix "$env_prefix" --file "$scratch/environment.yml" >"$scratch/log" 2>&1; then
    tail -n 40 "$scratch/log" >&2
    echo "error: the libraries could not be installed. The whole log is $scratch/log" >&2
    return 1
  fi
  mv "$scratch/environment.yml" "$env_prefix/clinicface-environment.yml"
  rm -r "$scratch"
}

cmp -s <(wanted_packages) "$env_prefix/clinicface-environment.yml" || create_environment || return

export CONDA_PREFIX=$env_prefix
export PATH=$env_prefix/bin:$PATH
export CXX=$env_prefix/bin/c++
if [[ $(conda_platform) == osx-* ]]; then
  CXX=$env_prefix/bin/clang++
  # CMake leaves finding the SDK to the compiler, and only Apple's own knows where it is.
  export SDKROOT=${SDKROOT:-$(xcrun --show-sdk-path)}
fi
# Relative paths in the cache let several checkouts share compiled objects.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=true
