import subprocess
import sys

PAGE = "<title>Organ Recital</title><h1>Organ Recital</h1><p>Saturday 6 March 2027, 7:30pm</p><p>Corn Exchange</p>"


def modules_after(code):
    command = [sys.executable, "-c", f"import sys, eventspider; {code}; print(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_importing_the_package_loads_neither_scrapy_nor_a_model():
    modules = modules_after("eventspider.Event")
    assert {name for name in modules if name.startswith("eventspider.")} == {"eventspider.items"}
    assert not modules & {"scrapy", "twisted", "onnxruntime", "numpy"}


def test_extracting_loads_neither_scrapy_nor_training():
    modules = modules_after(f"eventspider.extract({PAGE!r})")
    assert "eventspider.extraction" in modules
    assert not modules & {"scrapy", "twisted", "torch", "lightgbm", "eventspider.training"}
