import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]


def python(code):
    return subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)


def test_imports_point_one_way():
    result = python("from importlinter.cli import lint_imports; exit(lint_imports(no_cache=True))")
    assert result.returncode == 0, result.stdout + result.stderr


def test_no_module_imports_itself_by_any_route():
    """Imports inside functions, and those made only for type checking, count too."""
    graph = grimp.build_graph("fairness", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # raises CycleError, naming the cycle
    assert order.index("fairness.policy.file") < order.index("fairness.policy.policy")


def test_the_package_and_the_command_load_no_slow_library():
    slow = {"streamlit", "sklearn", "numpy", "pandas"}
    code = f"import sys, fairness.cli.main; print({slow} & set(sys.modules))"
    assert python(code).stdout.strip() == "set()"


def test_the_first_page_starts_the_browser_at_once_and_trains_nothing():
    code = f"""if True:
        import sys
        from streamlit.testing.v1 import AppTest
        start = "from fairness.app.widgets.board_scripts import load_scripts; load_scripts()"
        print(len(AppTest.from_string(start).run().exception), "pandas" in sys.modules)
        page = AppTest.from_file({str(ROOT / "app.py")!r}, default_timeout=60).run()
        print(page.header[0].value, {{"sklearn", "scipy.special"}} & set(sys.modules))
    """
    assert python(code).stdout.splitlines() == ["0 False", "The policy in words set()"]
