# The test environment, sourced by ./run: the package with its test tools, ROS 2 and Gazebo.
# A sourced ROS 2 is used as it is. Otherwise rclpy comes from wheels and Gazebo from conda-forge.

interfaces=$root/test/support/interfaces

make_test_prefix() {
    local conda
    conda=$(command -v micromamba || command -v mamba || command -v conda || true)
    rm -rf "$env"
    if [[ -n $ros || -z $conda ]]; then
        make_venv
        return
    fi
    "$conda" create --yes --prefix "$env" --override-channels --channel conda-forge \
        "python=$version" pip gz-transport14-python gz-msgs11-python
    # Harmonic's build embeds an older Python, so it gets a prefix of its own and none of our libraries.
    "$conda" create --yes --prefix "$env/gazebo" --override-channels --channel conda-forge gz-sim8=8.10
    rm -f "$env/bin/gz"
    printf '#!/usr/bin/env bash\nunset LD_LIBRARY_PATH\nPATH=%q:$PATH exec gz "$@"\n' "$env/gazebo/bin" >"$env/bin/gz"
    chmod +x "$env/bin/gz"
}

install_ros_wheels() {
    pip_install --requirement "$toolchain/ros-wheels.txt"
    # The wheels' CMake exports name include folders of the machine that built them.
    sed -i 's|"/opt/python/[^"]*"|""|' "$env"/share/*/cmake/*generator_pyExport.cmake
}

install_test_tools() { pip_install --editable "$root[test]"; }

# Builds the interface package $package from our declarations, unless ROS already has the real one.
build_interface() {
    local source=$env/interfaces/$package
    if [[ ! -d $source ]] && python -c "import $package"; then return; fi
    rm -rf "$source"
    mkdir -p "$source"
    cp -r "$interfaces/$package/." "$toolchain/CMakeLists.txt" "$source"
    sed "s/@NAME@/$package/" "$toolchain/package.xml.in" >"$source/package.xml"
    cmake -S "$source" -B "$source/build" -Wno-dev -DNAME="$package" -DBUILD_TESTING=OFF \
        -DCMAKE_PREFIX_PATH="$env" -DCMAKE_INSTALL_PREFIX="$env" \
        -DPython3_EXECUTABLE="$env/bin/python"
    cmake --build "$source/build"
    cmake --install "$source/build"
}

use_test_environment() {
    env=$root/.envs/test${ros:+-$ros}
    unset PYTHONDONTWRITEBYTECODE  # or each of a hundred node processes would parse the whole package again
    step python make_test_prefix "$root/.python-version" "$toolchain/environment.sh"
    step package install_test_tools "$root/setup.py"
    export PATH=$env/bin:$PATH
    command -v gz >/dev/null ||
        say "no Gazebo, so its tests are skipped; install micromamba and delete .envs to get it"
    command -v chromium >/dev/null || say "no chromium on PATH, so the report page's tests are skipped"

    if [[ -n $ros ]]; then
        export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$env/lib
    elif [[ $(uname -sm) == "Linux x86_64" ]]; then
        step rclpy install_ros_wheels "$toolchain/ros-wheels.txt"
    else
        say "rclpy wheels exist for Linux on x86_64 only; source a ROS 2 to run the node tests"
        step torch install_training "$root/setup.py"
        return
    fi
    command -v c++ >/dev/null || die "the node tests need a C++ compiler and make (build-essential)"
    export AMENT_PREFIX_PATH=${AMENT_PREFIX_PATH:+$AMENT_PREFIX_PATH:}$env
    # These take minutes, and each keeps only one core busy.
    step torch install_training "$root/setup.py" &
    local job jobs=($!) status=0
    for package in $(ls "$interfaces"); do
        step "$package" build_interface "$interfaces/$package"/*/* &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do wait "$job" || status=$?; done
    return "$status"
}

# Test nodes must never reach a real robot: give them a network of their own where the system
# allows it, and otherwise keep discovery on this machine and out of the default domain.
exec_isolated() {
    export GZ_IP=127.0.0.1 GZ_PARTITION=sweeper-test-$$ ROS_DOMAIN_ID=$(($$ % 50 + 50))
    # Shared memory ignores network namespaces, and a killed process leaves its segments behind.
    export FASTDDS_BUILTIN_TRANSPORTS=UDPv4
    local unshare=(unshare --net)
    [[ $EUID == 0 ]] || unshare+=(--map-root-user)
    unshare+=(sh -c 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"' sh)
    if "${unshare[@]}" true 2>/dev/null; then exec "${unshare[@]}" "$@"; fi
    export ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST ROS_LOCALHOST_ONLY=1
    unset ROS_DISCOVERY_SERVER ROS_STATIC_PEERS
    exec "$@"
}
