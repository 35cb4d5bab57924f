name: Frozen builds

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  pack:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install . && gaeul models pack .
      - uses: actions/upload-artifact@v4
        with:
          name: model
          path: "*.gaeul-model"
          compression-level: 0

  build:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        # A Linux build runs on systems at least as new as the one that made it.
        os: [ubuntu-22.04, windows-latest, macos-latest]
        device: [cpu, cuda]
        exclude:
          - { os: macos-latest, device: cuda }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v5
        with:
          name: model
      - name: Install Linux's libraries
        if: runner.os == 'Linux'
        run: |
          python -B -c "import start; start.install_system_packages(start.APPLICATION_PACKAGES.split())"
          sudo apt-get install -y strace xdotool xvfb
      - run: pip install --no-cache-dir ".[${{ matrix.device == 'cuda' && 'build,cuda' || 'build' }}]"
      - run: pyinstaller pyinstaller.spec

      - name: Prove it offline
        if: runner.os == 'Linux'
        run: sudo packaging/prove-offline dist/gaeul ./*.gaeul-model proof
      - name: Smoke test, from and into a Korean path
        if: runner.os != 'Linux'
        env:
          GAEUL_HOME: ${{ runner.temp }}/언어치료실 1/home
          GAEUL_MODELS: ${{ runner.temp }}/언어치료실 1/models
        run: |
          root=$PWD
          mkdir "$RUNNER_TEMP/언어치료실 1" && cd "$RUNNER_TEMP/언어치료실 1"
          if [[ $RUNNER_OS == Windows ]]; then
            cp -R "$root/dist/gaeul" .
            "$root/packaging/smoke-test" gaeul/gaeul.exe "$root"/*.gaeul-model gaeul/gaeul-window.exe
          else
            cp -R "$root/dist/Gaeul.app" .
            "$root/packaging/smoke-test" Gaeul.app/Contents/MacOS/gaeul "$root"/*.gaeul-model
          fi

      # An artifact would lose the links and the permission to run.
      - run: tar -czf gaeul.tar.gz -C dist ${{ runner.os == 'macOS' && 'Gaeul.app' || 'gaeul' }}
      - uses: actions/upload-artifact@v4
        with:
          name: gaeul-${{ runner.os }}-${{ matrix.device }}
          path: gaeul.tar.gz
          compression-level: 0
