"""The GIL and Ctrl-C."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import gnomon

# A second thread sends Ctrl-C once the first is in the call. It can run only if the call has released the GIL, as the
# interval between switches is made an hour. A call that returned first would leave `finished` set.
INTERRUPTED = """
import _thread, signal, sys, threading, gnomon
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
slow = "compute " + " + ".join(f"sum(i mod {{m}}, i = 1..10^6) mod 7^(10^6) mod 2" for m in range(1000, 1100))
{setup}
sys.setswitchinterval(3600)
calling, finished = threading.Lock(), []
calling.acquire()
threading.Thread(target=lambda: (calling.acquire(), _thread.interrupt_main())).start()
try:
    calling.release()
    finished.extend(map({function}, *zip([{arguments}])))
except KeyboardInterrupt:
    print(finished, {after})
"""
CERTIFICATE = (
    "certificate = gnomon.run('compute 3^11 mod 2').certificate().replace('3^11', 'sum(mod(k^k, 7), k = 1..9999)')"
)


@pytest.mark.parametrize(
    ("setup", "function", "arguments"),
    [
        ("", "gnomon._native.run", "slow, 'gnomon', 1000, True"),
        ("", "gnomon._native.Key", "'exercise 1 {' + slow + '}', 'gnomon', 1000"),
        ("", "gnomon._native.bernoulli", "10**6"),
        ("", "gnomon._native.power_sum", "20000"),
        (CERTIFICATE, "gnomon._native.check", "certificate"),
    ],
)
def test_ctrl_c_ends_a_long_call(setup: str, function: str, arguments: str) -> None:
    script = INTERRUPTED.format(setup=setup, function=function, arguments=arguments, after="gnomon.compute(5).result")
    assert output(script) == "[] 5\n"


def test_a_key_outlives_ctrl_c() -> None:
    setup, after = "key = gnomon.Key('compute 5')", "key.mark(1, 5).mark"
    script = INTERRUPTED.format(
        setup=setup, function="key._native.mark", arguments="'1', 'sum(k^k mod 7, k = 1..9999)'", after=after
    )
    assert output(script) == "[] right\n"


def test_threads_share_a_key() -> None:
    key = gnomon.Key("derive sum(2i, i = 1..n)")
    with ThreadPoolExecutor(4) as pool:
        marks = pool.map(lambda c: bool(key.mark(1, f"n^2 + {c}n")), range(8))
    assert list(marks) == [c == 1 for c in range(8)]


def output(script: str) -> str:
    # The limit only ends a test that hangs.
    return subprocess.check_output([sys.executable, "-I", "-c", script], text=True, timeout=120)
