"""Error curves as spreadsheets give them, by each way in."""

import pqv2x
import pytest
from pqv2x.errors import InputError
from pqv2x.experiment import schema
from pqv2x.experiment.matrix import from_assignments

KEY = "radio.frame_error_curve"


def by_option(key, text, **others):
    (value,) = from_assignments([f"{key}={text}"])[key].values
    return schema.validated(schema.nested({key: value, **others}))


@pytest.mark.parametrize(
    "pasted",
    [
        "-2.5\t1\n10\t0.4\n15\t0.007\n",
        "Trial 1\r\n\r\nEb/N0 (dB)\tFER\r\n-2.5\t1.00\r\n10\t0.40\r\n15\t7.00E-03\r\n\t\r\n",
        "\t-2,5\t1\n\t10\t0,4\n\t15\t0,007",
        "dB;FER\n-2,5;1\n10;0,4\n15;0,007",
        '"Eb/N0","FER"\n-2.5,1\n10,0.4\n15,0.007',
        "-2.5 dB\t100%\n10 dB\t40 %\n15 dB\t0.7%",
        "dB\tFER (%)\n-2.5\t100\n10\t40\n15\t0.7",
        "dB\t-2.5\t10\t15\nFER\t1\t0.4\t0.007",
        "-2.5  1\n10    0.4\n15    0.007",
        "-2.5:1\n10:0.4\n15:0.007",
    ],
)
def test_a_pasted_table_is_the_curve_that_it_shows(pasted):
    assert by_option(KEY, pasted).radio.frame_error_curve == "-2.5:1 10:0.4 15:0.007"


def test_each_sidelink_curve_may_be_a_table():
    pasted = "7=\nSINR\tBLER\n0\t1\n6\t0,1\n9=\n2\t1\n9\t0"
    settings = by_option("sidelink.block_error_curves", pasted, **{"radio.preset": "lte-v2x"})
    assert settings.sidelink.block_error_curves == "7= 0:1 6:0.1 9= 2:1 9:0"


@pytest.mark.parametrize(
    ("pasted", "complaint"),
    [
        ("5\t1\t1\n10\t0.4\t0.3\n15\t0\t0", "'5:1:1' is not a point"),
        ("5\t1\n10\t\n15\t0", "'10' is not a point"),
        ("5\t#N/A\n10\t0.4\n15\t0", "'5:#N/A' is not a point"),
        ("5\t100\n10\t40", "from 0 to 1"),
    ],
)
def test_a_table_that_is_no_curve_is_refused_with_the_cause(pasted, complaint):
    with pytest.raises(InputError, match=complaint):
        by_option(KEY, pasted)


def test_a_table_in_an_experiment_file_reaches_the_run(tmp_path):
    file = tmp_path / "curve.toml"
    file.write_text('preset = "free-space"\nradio.frame_error_curve = """\n−5\t1\n10\t0,4\n"""\n')
    small = {"duration": 0.5, "traffic.vehicles": 2, "security.scheme": "none"}
    folder = pqv2x.run(file, small, out=tmp_path / "out", report=False, progress=False)
    assert list(pqv2x.load(folder)["runs"][KEY]) == ["-5:1 10:0.4"]


def test_a_line_break_in_any_other_text_is_named():
    with pytest.raises(InputError, match="line break"):
        schema.checked_value("security.scheme", "ecdsa\npqc")
