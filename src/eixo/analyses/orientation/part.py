"""What is said of the directions and the names that the user gave to components."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from eixo.analyses.orientation.formulas import column_and_sign, named, oriented
from eixo.document.part import Part
from eixo.document.sections import Bullets, Section
from eixo.messages import _
from eixo.model.fit import Fit


@dataclass(frozen=True)
class OrientationPart(Part):
    fit: Fit  # with its components turned and named
    wishes: Mapping[str, str]

    @classmethod
    def of(cls, fit: Fit, wishes: Mapping[str, str], names: Mapping[str, str]) -> "OrientationPart":
        return cls(named(oriented(fit, wishes), names), wishes)

    def applied_to(self, fit: Fit) -> Fit:
        return self.fit

    def sentences(self) -> Iterator[str]:
        for component, wish in self.wishes.items():
            name, sign = column_and_sign(self.fit, wish)
            values = {"component": component.strip().upper(), "name": name}
            if sign > 0:
                yield _("{component} was oriented to rise with {name!q}.", **values)
            else:
                yield _("{component} was oriented to fall with {name!q}.", **values)
        for component, name in self.fit.decomposition.names.items():
            yield _("{component} is called {name!q}.", component=component, name=name)

    def sections(self) -> Iterator[Section]:
        yield Section(_("Orientation"), [Bullets(list(self.sentences()))])

    def facts(self) -> dict[str, object]:
        return {"orientation": {"rises_with": self.wishes, "names": self.fit.decomposition.names}}
