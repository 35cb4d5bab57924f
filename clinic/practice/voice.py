"""The operating system's offline voice, for a text that the clinician has not recorded."""

import shutil
import subprocess
import sys
from contextlib import suppress

from inference.result import Language

WORDS_PER_MINUTE = 130
MAC_VOICES = {Language.EN: "Samantha", Language.KO: "Yuna"}
WINDOWS_SCRIPT = """
$ErrorActionPreference = 'Stop'
Add-Type -AssemblyName System.Speech
$speaker = New-Object System.Speech.Synthesis.SpeechSynthesizer
$voices = @($speaker.GetInstalledVoices() | ForEach-Object VoiceInfo | Where-Object Culture -like '{language}*')
$speaker.SelectVoice($voices[0].Name)
$speaker.Rate = -2
$speaker.Speak((New-Object IO.StreamReader([Console]::OpenStandardInput(), [Text.Encoding]::UTF8)).ReadToEnd())
"""


class SystemVoice:
    """Speaks straight to the sound card. The text goes through a pipe: no file or command line ever holds it."""

    def __init__(self, language: Language) -> None:
        self._command = _command(language, sys.platform)
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def available(self) -> bool:
        return bool(self._command) and shutil.which(self._command[0]) is not None

    @property
    def speaking(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def failed(self) -> bool:
        """As where the system has no voice for the language."""
        return self._process is not None and bool(self._process.poll())

    def speak(self, text: str) -> None:
        self.stop()
        self._process = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self._process.stdin is not None
        with suppress(BrokenPipeError), self._process.stdin as pipe:
            pipe.write(text.encode())

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()
            self._process = None


def _command(language: Language, platform: str) -> list[str]:
    if platform == "win32":
        return ["powershell", "-NoProfile", "-NonInteractive", "-Command", WINDOWS_SCRIPT.format(language=language)]
    if platform == "darwin":
        return ["say", "-v", MAC_VOICES[language], "-r", str(WORDS_PER_MINUTE)]
    # eSpeak's Korean is too far from the language to be a model for anyone.
    return ["espeak-ng", "-v", "en-us", "-s", str(WORDS_PER_MINUTE), "--stdin"] if language is Language.EN else []
