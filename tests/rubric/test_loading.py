import pytest

from grader.errors import InputError
from grader.games import GAMES
from grader.rubric import Rubric, dump_rubric, load_rubric


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "course.yaml"
    path.write_bytes(text.encode(encoding))
    return load_rubric(path)


def test_the_uno_rubric_has_the_courses_weights_and_states_the_defaults():
    rubric = load_rubric("uno")
    weights = {key: category.weight for key, category in rubric.categories.items()}
    assert weights == {"make_choice": 50, "pick_color": 20, "testing_plan": 10, "style": 20}
    assert rubric == Rubric(**rubric.model_dump(include={"title", "game", "rules", "categories"}))


@pytest.mark.parametrize("name", GAMES)
def test_a_dumped_rubric_loads_the_same(tmp_path, name):
    assert load(tmp_path, dump_rubric(load_rubric(name))) == load_rubric(name)


def test_extending_changes_adds_and_removes(tmp_path):
    rubric = load(
        tmp_path,
        "extends: uno\ncategories:\n  style: 25\n  testing_plan: null\n"
        "  demo: {weight: 5, kind: manual}\nrules: {calls: course_engine}\n",
    )
    weights = {key: category.weight for key, category in rubric.categories.items()}
    assert weights == {"make_choice": 50, "pick_color": 20, "style": 25, "demo": 5}
    assert rubric.categories["style"].kind == "style"
    assert rubric.make_game().readings == ["course_engine", "handout"]


def test_a_category_that_a_parent_removed_may_be_removed_again(tmp_path):
    (tmp_path / "base.yaml").write_text("extends: uno\ncategories: {style: null}\n")
    assert "style" not in load(tmp_path, "extends: base.yaml\ncategories: {style: null}").categories


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_however_it_was_saved(tmp_path, encoding):
    assert load(tmp_path, "extends: uno\r\ntitle: Café “2”\r\n", encoding).title == "Café “2”"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("extends: uno\nlimits:\n  memory_md: 5\n", "course.yaml:3: .*Did you mean `memory_mb`"),
        ("extends: uno\nlimit: {}\n", "course.yaml:2: .*Did you mean `limits`"),
        ("extend: uno\n", "course.yaml:1: .*Did you mean `extends`"),
        ("extends: uno\nrules:\n  cals: handout\n", "course.yaml:3: .*Did you mean `calls`"),
        ("extends: uno\nrules:\n  calls: x\n", "course.yaml:3: .*'handout' or 'course_engine'"),
        ("extends: uno\ncategories:\n  make_choise: 5\n", "course.yaml:3: .*mean `make_choice`"),
        ("extends: uno\ncategories:\n  testing-plan: null\n", "yaml:3: .*mean `testing_plan`"),
        ("extends: uno\ncategories:\n  style: {wieght: 5}\n", "course.yaml:3: .*mean `weight`"),
        ("extends: uno\ncategories:\n  style: -5\n", "course.yaml:3: .*greater than or equal"),
        ("extends: uno\ntournaments:\n  multiplayer:\n    tabel: 3\n", "yaml:4: .*mean `table`"),
        ("extends: uno\nlimits:\n\tcrashes: 2\n", "course.yaml:3: .*spaces, not tabs"),
        ("extends: uno\ntitle: a\ntitle: b\n", "course.yaml:3: `title` appears twice"),
        ("extends: unno\n", "course.yaml:1: .*Did you mean `uno`"),
        ("extends: " + "x" * 300, "neither a file nor"),
        ("extends: course.yaml\n", "in a loop"),
        ("extends: uno\nformat: 2\n", "course.yaml:2: this release reads format 1"),
        ("a: &a [*a]\n", "aliases that loop"),
        ("a: " + "[" * 5000, "nested more than 20 deep"),
        ("- 1\n", "must be a list of `key: value` lines"),
    ],
)
def test_a_mistake_names_its_line_and_the_fix(tmp_path, text, said):
    with pytest.raises(InputError, match=said):
        load(tmp_path, text)
