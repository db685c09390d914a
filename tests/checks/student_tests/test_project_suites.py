"""Running a project's tests against its own classes, with one method broken at a time."""

from contextlib import closing

import pytest

from grader.checks.student_tests.suite import Suite
from grader.languages import LANGUAGES
from grader.languages.sources import read_source
from grader.rubric import Limits
from grader.runtime.sandbox_kinds import make_sandbox

JAVA = {
    "src/shop/Till.java": """package shop;
        public class Till {
            static final org.apache.log4j.Logger LOG = org.apache.log4j.Logger.getLogger("till");
            private int sum;
            public void add(int n) { LOG.info(n); sum += n; }
            public int total() { return sum; }
            public boolean isEmpty() { return sum == 0; }
        }""",
    "test/shop/TillTest.java": """package shop;
        public class TillTest {
            @org.junit.Test public void fills() {
                Till till = new Till();
                while (till.total() < 2) { till.add(1); }
                org.junit.Assert.assertEquals(2, till.total());
            }
            @org.junit.Test public void looks() { new Till().isEmpty(); }
        }""",
}
PYTHON = {
    "shop/till.py": """class Till:
    sum = 0
    def add(self, n):
        '''Take money.'''
        self.sum += n
    @property
    def total(self): return self.sum
    def isEmpty(self) -> bool: return not self.sum
""",
    "test/test_till.py": """from shop.till import Till
def test_fills():
    till = Till()
    while till.total < 2: till.add(1)
    assert till.total == 2
def test_looks(): Till().isEmpty()
""",
}


@pytest.mark.docker
@pytest.mark.parametrize(("language", "sources"), [("java", JAVA), ("python", PYTHON)])
def test_a_broken_method_fails_only_the_tests_that_check_it(language, sources):
    support, sandbox = LANGUAGES[language].tests, make_sandbox("docker", Limits())
    sandbox.prepare(print)
    code = {path: read_source(path, text.encode(), language) for path, text in sources.items()}
    layout = LANGUAGES[language].project(code, {}).lay_out_tests({}, next(iter(sources)), "Till")
    with closing(Suite(sandbox, support, layout)) as suite:
        run = suite.run()
        ids = {name: key for key, (name, _) in suite.methods.items()}

        def outcomes(*sabotage):
            results = suite.run(sabotage=sabotage or None).results.values()
            return {each.outcome for each in results if each.is_test}

        assert set(ids) == {"add", "total", "isEmpty"}
        reached = [run.reached[test] for test, each in run.results.items() if each.is_test]
        assert sorted(reached, key=len) == [{ids["isEmpty"]}, {ids["add"], ids["total"]}]
        assert outcomes(ids["isEmpty"], 0) == outcomes(ids["isEmpty"], 1) == {"passed"}
        assert "hung" in outcomes(ids["add"], 0)
        assert outcomes() == {"passed"}
