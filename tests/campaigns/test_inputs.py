import pytest

from netgent.errors import InputError

CAMPAIGN = "workflows: [watch]\ninputs: {watch: rows.csv}\n"
ROWS = ({"video": "007", "genre": "news, local"}, {"video": "Köln", "genre": "sport"})


def rows_of(project, text):
    project.write("campaigns/rows.csv", text if isinstance(text, bytes) else text.encode())
    return project.plan(CAMPAIGN).inputs["watch"]


@pytest.mark.parametrize(
    "text",
    [
        'video,genre\n007,"news, local"\nKöln,sport\n',
        '\ufeffvideo,genre\r\n007,"news, local"\r\nKöln,sport\r\n,\r\n',
        "Video;genre;;\n007;news, local;;\n\nKöln ; sport;;",
        "VIDEO\tgenre\n007\tnews, local\nKöln\tsport\n",
        'video,genre\r007,"news,\u00a0local"\rKöln,sport\r',
        "sep=;\nvideo;genre\n007;news, local\nKöln;sport\n",
        'Our list,\n,\nvideo,genre\n007,"news, local"\nKöln,sport\n',
        ',video,genre\n0,007,"news, local"\n1,Köln,sport\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(project, text):
    assert rows_of(project, text) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title\nx\n", ":1: no column is named after a parameter"),
        ("email,videos\na,1\n", ':1: .* parameter "video"'),
        ("email,password\na,hunter22\n", ":1: .*NETGENT_SECRET_TUBE_<NAME>_PASSWORD"),
        ("email,Video URL\na,1\n", ':1: .* parameter "video"'),
        ("email,Old password\na,hunter22\n", ":1: .* looks like a secret"),
        ("video,Video\n1,2\n", ":1: there are two columns"),
        ("video\n", ":1: has no rows"),
        ("video,genre\n1,a\n,b\n", ':3: "video" is empty'),
        ("video\n1\n2,3\n", ":3: has a value outside"),
        ('video\n"1\n2\n', "unclosed quote"),
        ('video,genre\n1,"a\n2,b\n', "unclosed quote"),
        ("video\nKöln\n".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(project, text, message):
    with pytest.raises(InputError, match=message) as raised:
        rows_of(project, text)

    assert "hunter22" not in str(raised.value)
