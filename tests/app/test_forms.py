import pytest
from starlette.datastructures import FormData

from itsc import ItscError
from itsc.app.forms import Form
from itsc.schemas.languages import speaking
from itsc.text.formats import exact


def typed(text):
    return Form(FormData({"field": text}))


@pytest.mark.parametrize("language", ["en", "fr", "pt"])
def test_a_number_reads_back_as_it_is_shown(language):
    numbers = [0, 0.125, 1.125, 61.5, 1500, 1234.5, 2_500_000]
    with speaking(language):
        assert [typed(exact(number)).number("field") for number in numbers] == numbers


def test_numbers_as_people_type_them():
    assert {typed(text).whole("field") for text in ("1500", " 1 500", "1,500", "1.500")} == {1500}
    assert [typed(text).share("field") for text in ("87,5", "90 %", "0.5%")] == [0.875, 0.9, 0.005]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("number", "nan"),
        ("number", "1e9"),
        ("whole", "1,5"),
        ("share", "0.9"),
        ("day", "0026-03-14"),
    ],
)
def test_a_slip_is_refused_beside_its_field(kind, text):
    with pytest.raises(ItscError) as refused:
        getattr(typed(text), kind)("field")
    assert refused.value.message.figures == {"field": "field"}
