import io
from datetime import date, datetime

import openpyxl
import pytest

from grader.errors import InputError
from grader.intake.teams.roster import read_roster
from grader.report.gradebook.exporting import export_gradebook
from grader.report.grades_csv import write_grades
from grader.results import AppliedOverride, Run, Student, Team
from grader.results.teams import MemberAdjustment
from tests.intake.lms.course import Export
from tests.intake.uploads import write

ANN = Student(name="Ann Sample", username="asample", id="100200")
BO = Student(name="Bo Sample", username="bsample", id="100201")


@pytest.fixture
def run():
    team = Team(name="Aces", score=40, possible=50, members=[ANN, BO])
    return Run(title="Uno", seed=1, sandbox="local", teams=[team])


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Uno [Total Pts: 10 Score] |1", "8"),
        ("Uno [Total Pts: 10 Percentage] |1", "80"),
        ("Uno [Totaal aantal punten: 10 Score] |1", "8"),
        ("Uno [Total de puntos: 10 Porcentaje] |1", "80"),
        ("Uno [Total des points : 1 000 Score] |1", "800"),
        ("Uno [Gesamtpunktzahl: 12,5 Punktzahl] |1", "10"),
        ("Uno Points Grade <Numeric MaxPoints:20 Weight:10 Category:A 1>", "16"),
        ("Uno [20]", "16"),
        ("Uno (20 pts)", "16"),
        ("Uno (out of 20)", "16"),
        ("Uno /20", "16"),
        ("Uno (%)", "80"),
        ("Uno 2", "40"),
    ],
)
def test_a_score_is_scaled_to_what_the_column_is_worth(tmp_path, run, heading, cell):
    assert Export(tmp_path, run, f'Username,"{heading}"\nasample,\n').column() == [cell]


@pytest.mark.parametrize(
    ("book", "username"),
    [
        ("Name,Username,Uno\nMax marks,,20\nMax Marks,mm7,", "mm7"),
        ("Name,Username,Uno\nMax marks,-,20\nMax Marks,maxmarks,", "maxmarks"),
        ("First name,Last name,Username,Uno\n,,Out of,20\nKim,Possible,kp,", "kp"),
        ("Username,Uno\nMax marks,20\nmax.marks,", "max.marks"),
        ("Name,Username,Uno\nMax marks,n/a,20\nMax Marks,mm7,", "mm7"),
        ("Student,ID,SIS Login ID,Email,Uno (1)\nPoints Possible,,,(read only),20\nM,5,m,,", "m"),
    ],
)
def test_a_student_named_like_the_points_row_is_a_student(tmp_path, run, book, username):
    run.teams[0].members = [Student(username=username)]
    assert Export(tmp_path, run, book).column() == ["20", "16"]


@pytest.mark.parametrize(
    "book",
    [
        "Username,Uno [Total Pts: 10 Letter] |1\nasample,",
        "Username,Uno [Total Pts: 10 Complete/Incomplete] |1\nasample,",
        "Username,Uno [Pisteet: 10 Kirjain] |1\nasample,",
        "Username,Uno [Total Pts: 0 Text] |1\nasample,",
        "Username,Uno [Punten: 1.000 Score] |1\nasample,",
        "Username,Uno [ten points] |1\nasample,",
        'Identifier,Full name,Maximum Grade,Grade\nParticipant 1,Ann Sample,"100,000",',
        "Username,Uno Points Grade <PassFail MaxPoints:10>\nasample,",
        "Username,Uno (15%)\nasample,",
        "Username,Uno (20)\nasample,",
        "Username,Uno sur 20\nasample,",
        "Username,Uno 20 Punkte\nasample,",
        "Username,Uno (20 pts) final\nasample,",
        "Username,Uno (Pass/Fail)\nasample,",
        "Student,ID,SIS Login ID,Uno (7)\nPoints Possible,,,ten\nAnn,1,asample,",
        "Identifier,Full name,Scale,Grade\nParticipant 1,Ann Sample,Pass,",
    ],
)
def test_a_worth_that_is_not_understood_needs_the_instructors_word(tmp_path, run, book):
    with pytest.raises(InputError, match="say how many with --points"):
        Export(tmp_path, run, book)
    assert not (tmp_path / "up.csv").exists()
    assert Export(tmp_path, run, book, points=5).column()[-1] == "4"


@pytest.mark.parametrize(
    ("book", "place"),
    [
        (
            "Achternaam;Voornaam;Gebruikersnaam;Uno [Totaal aantal punten: 10 Score] |4411\n"
            "Sample;Ann;asample;\nCho;Cy;ccho;\n",
            3,
        ),
        (
            "Apellidos;Nombre;Usuario;Matrícula;Total [Puntos: hasta 10 Puntuación] |1;"
            "Proyecto [Puntos: 10 Puntuación] |2\nSample;Ann;x1;100200;;\nCho;Cy;x2;100300;;\n",
            5,
        ),
        ("Cours\n\nNom;Matricule;Projet /10\nSample Ann;100200;\nCho Cy;100300;\n", 2),
        (
            "Alumno;Identificador;ID de usuario de SIS;Sección;Uno (7)\n"
            "Puntos posibles;;;;10\nSample, Ann;5;100200;A;\nCho, Cy;6;100300;A;\n",
            4,
        ),
        (
            "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Zuletzt geändert\n"
            "Teilnehmer/in5;Ann Sample;asample@example.edu;Abgegeben;;10,00;-\n"
            "Teilnehmer/in6;Cy Cho;ccho@example.edu;Abgegeben;;10,00;-\n",
            4,
        ),
    ],
)
def test_students_are_found_by_a_columns_values_whatever_its_heading(tmp_path, run, book, place):
    lines = Export(tmp_path, run, book).data.decode().splitlines()
    assert [line.split(";")[place] for line in lines[-2:]] == ["8", ""]


def test_two_columns_of_usernames_are_a_question(tmp_path, run):
    with pytest.raises(InputError, match="`Compte` and `Binôme` could each say who"):
        Export(tmp_path, run, "Compte,Binôme,Uno\nasample,bsample,\nbsample,asample,\n")


@pytest.mark.parametrize(
    ("header", "row", "is_html"),
    [
        ("Username,Uno |1,Grading Notes,Feedback to Learner", "{0},,,", True),
        ("Full name,Maximum Grade,Identifier,Grade,Feedback comments", "{1},50,{2},,", True),
        ("ID number,Username,Assignment: Uno (Real),Assignment: Uno (Feedback)", ",{0},-,", True),
        ("Student ID,Uno [50],* Uno", "{0},,", False),
        ("Username,Uno,Feedback", "{0},,", False),
    ],
)
def test_each_member_gets_their_own_score_and_feedback(tmp_path, run, header, row, is_html):
    team = run.teams[0]
    team.override = AppliedOverride(comment="Use List<Card>")
    team.member_adjustments = [MemberAdjustment(member=BO, reason="Absent", points=-5)]
    rows = [row.format(s.username, s.name, f"Participant {s.id}") for s in (ANN, BO)]
    export = Export(tmp_path, run, "\n".join([header, *rows]))
    comment, joint = ("Use List&lt;Card&gt;", "<br>") if is_html else ("Use List<Card>", "\n")
    assert export.column() == [comment, f"{comment}{joint}Absent (-5)"]
    assert export.column(-3 if "Notes" in header else -2) == ["40", "35"]


def test_brightspaces_lines_still_end_with_their_mark_after_extra_credit(tmp_path, run):
    run.teams[0].extra_credit = 1
    book = "Username,Uno Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator\n#asample,,#\n"
    export = Export(tmp_path, run, book)
    assert export.data.decode().splitlines()[1] == "#asample,4,1,#"
    assert "Replaced" not in export.said


def test_a_long_list_goes_to_a_file(tmp_path, run):
    book = "Username,Uno\nasample,\n" + "".join(f"user{n},\n" for n in range(5000))
    lines = Export(tmp_path, run, book).result.warnings[
        "Unmatched: in the gradebook, not in the run"
    ]
    assert len(lines) == 11 and "4,990 more" in lines[-1] and "up-warnings.txt" in lines[-1]
    assert (tmp_path / "up-warnings.txt").read_text().count("  user") == 5000


def test_a_control_character_in_a_name_is_text_in_grades_csv(tmp_path, run):
    run.teams[0].members = [Student(name="\x1b[31mSample")]
    write_grades(run, tmp_path)
    assert b"Aces,\\x1b[31mSample," in (tmp_path / "grades.csv").read_bytes()


@pytest.mark.parametrize(
    ("name", "saved", "setting"),
    [("Łucja Przykładowa", "cp1250", None), ("Łucja Ćma", "cp852", "cp852")],
)
def test_a_roster_that_is_not_unicode_says_how_it_was_read(tmp_path, name, saved, setting):
    write(tmp_path, {"r.csv": f"team;name\r\nAces;{name}\r\n".encode(saved)})
    roster = read_roster(tmp_path / "r.csv", setting)
    assert roster.teams[0].members[0].name == name
    assert (setting or "windows-1250, which gives") in roster.warnings[0]
    assert setting or "`encoding:` in the rubric" in roster.warnings[0]


def test_a_gradebook_keeps_its_encoding_and_says_which(tmp_path, run):
    book = "Username,Name,Uno\nasample,Ann Sample Muñoz,".encode("cp1252")
    assert "--encoding" in Export(tmp_path, run, book).said
    run.encoding = "cp1252"
    assert "windows-1252, as set" in Export(tmp_path, run, book).said
    export = Export(tmp_path, run, book, encoding="latin-1")
    assert export.data == book + b"40" and "iso8859-1" in export.said
    for encoding, message in (("klingon", "is not an encoding"), ("ascii", "is not in the enc")):
        with pytest.raises(InputError, match=message):
            Export(tmp_path, run, book, encoding=encoding)


def workbook(path, rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Class")
    for row in rows:
        sheet.append(row)
    change(sheet)
    book.save(path)
    return path


def test_a_roster_in_a_workbook(tmp_path):
    def change(sheet):
        sheet.merge_cells("A2:A3")
        sheet["B2"].number_format = "0000"

    rows = [["Team", "ID", "Extension"], ["Aces", 7, date(2026, 3, 9)], [None, 123456789012.0]]
    (team,) = read_roster(workbook(tmp_path / "r.xlsx", rows, change)).teams
    assert [member.id for member in team.members] == ["0007", "123456789012"]
    assert team.extension == datetime(2026, 3, 9, 23, 59, 59)


def test_a_workbook_is_filled_in_and_keeps_its_formulas(tmp_path, run):
    rows = [["Student ID", "Uno /20", "Total"], [100200, None, "=B2*2"]]
    path = workbook(tmp_path / "book.xlsx", rows)
    for name in ("up.xlsx", "up.csv"):
        export_gradebook(run, path, tmp_path / name)
    book = openpyxl.load_workbook(io.BytesIO((tmp_path / "up.xlsx").read_bytes()))
    assert [cell.value for cell in book["Class"][2]] == [100200, 16, "=B2*2"]
    assert (tmp_path / "up.csv").read_text().splitlines()[1] == "100200,16,"
