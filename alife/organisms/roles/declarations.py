"""Check the roles and substances that a scenario or a specimen declares, and make their table."""

import re
from collections.abc import Collection, Iterator, Mapping
from string import ascii_uppercase
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from alife.errors import suggest
from alife.organisms.roles.keys import Chain, RoleKeys, SubstanceKeys
from alife.organisms.roles.table import (
    GLAND,
    GLAND_ROW,
    MAX_ROLES,
    OWN_KEYS,
    SPARE_COLOURS,
    USUAL_ROLES,
    Role,
    RoleTable,
    in_table_order,
)
from alife.values import ScenarioError, Section, describe, flag_or_none, off_if_false, plain_key

MAX_SUBSTANCES = 15  # besides those of a chain

_OF_CONVERTING = ("takes", "gives", "rate", "energy")
# A role with one of these names could not be told from the other words of a rule.
_WORDS_OF_RULES = ("any", "anywhere", "beside", "not", "or", "with", "where", "own", "grow")


def _by_name(given: Any) -> dict[str, Any]:
    """Check the names under `roles` or `substances`, and drop each entry that is `false`."""
    if given is None or flag_or_none(given) is False:
        return {}
    if not isinstance(given, Mapping):
        raise ValueError(
            f"expected names, each with a colon and its keys, but found {describe(given)}."
        )
    named = {}
    for written, keys in given.items():
        if not re.fullmatch("[a-z][a-z_0-9]{0,19}", name := plain_key(written)):
            raise ScenarioError((written,), "a name is one word of up to 20 letters from a to z.")
        if name in named:
            raise ScenarioError((written,), "this name is given twice. Keep one of them.")
        if flag_or_none(keys) is False and name in (*USUAL_ROLES.names, GLAND):
            problem = "this role cannot be taken out. For a control, give it a high `upkeep`."
            raise ScenarioError((written,), problem)
        if flag_or_none(keys) is not False:
            named[name] = {} if keys is None else keys
    return dict(sorted(named.items()))


def role_table(
    roles: Mapping[str, RoleKeys], chain: Chain | None, usual: RoleTable = USUAL_ROLES
) -> RoleTable:
    """Return the table of the usual roles, a chain's gland, and the roles that are declared."""
    if not (roles or chain):
        return usual
    rows = {role.name: role for role in usual.rows}
    rows |= {GLAND: GLAND_ROW._replace(kinds=chain.length)} if chain else {}
    rows |= {name: rows[name]._replace(**roles[name].given) for name in rows.keys() & roles}
    own = [name for name in roles if name not in rows]
    letters = {role.letter.upper() for role in rows.values()} | {roles[n].letter for n in own}
    for name, colour in zip(own, SPARE_COLOURS, strict=False):
        free = (each for each in name.upper() + ascii_uppercase if each not in {*letters, "_"})
        letters.add(letter := roles[name].letter or next(free))
        model, *others = _models_of(name, roles, own)
        row = (
            rows[model] if model not in own else Role(model, "", "")._replace(**roles[model].given)
        )
        for other in others:
            row = row._replace(**roles[other].given)
        rows[name] = row._replace(name=name, letter=letter, colour=roles[name].colour or colour)
    return RoleTable(tuple(rows[name] for name in in_table_order(rows)))


def _models_of(name: str, roles: Mapping[str, RoleKeys], own: Collection[str]) -> list[str]:
    """Follow `like` from a declared role, and return the roles on the way, the farthest first."""
    line = [name]
    while line[0] in own and (model := roles[line[0]].like):
        if model in line:
            raise ScenarioError((line[0], "like"), "this leads round in a circle. Leave it out.")
        line.insert(0, model)
    return line


def _check_role(name: str, keys: RoleKeys, roles: Collection[str], chain: Chain | None) -> None:
    if name in _WORDS_OF_RULES:
        raise ScenarioError((name,), "rules use this word for something else. Choose another name.")
    if re.search("[0-9]", name):
        raise ScenarioError((name,), "use only letters. In a genome, digits number the kinds.")
    if name == GLAND and not chain:
        raise ScenarioError((name,), "this is the role of a `chain`. Add one, or rename the role.")
    for key, reason in _fixed_columns(name):
        if getattr(keys, key) is not None:
            raise ScenarioError((name, key), reason)
    models = [*USUAL_ROLES.names, *(each for each in roles if each not in (name, GLAND))]
    if keys.like and keys.like not in models:
        problem = f'it cannot be like "{keys.like}". {suggest(keys.like, dict.fromkeys(models))}'
        raise ScenarioError((name, "like"), problem)


def _fixed_columns(name: str) -> Iterator[tuple[str, str]]:
    """Yield each key that a scenario cannot set for a usual role or the gland, with the reason."""
    if name in (*USUAL_ROLES.names, GLAND):
        for key in ("like", "letter", "kinds"):
            yield key, f"this cannot be changed for {name}. Leave it out, or declare a new role."
    for key in _OF_CONVERTING if name == GLAND else ():
        yield key, "the keys of `chain` say what glands convert. Leave this out."
    for (role, key), own_key in OWN_KEYS.items():
        if role == name:
            yield key, f"this has a key of its own. Set organisms.tissues.{own_key}."


def _check_converting(role: Role, keys: RoleKeys, substances: Collection[str]) -> None:
    for key in ("takes", "gives"):
        if (name := getattr(keys, key)) is not None and name not in substances:
            hint = suggest(name, substances) if substances else ""
            problem = f'there is no substance "{name}". Declare it under `substances`. {hint}'
            raise ScenarioError((role.name, key), problem.strip())
    for key in (each for each in _OF_CONVERTING if each in keys.given and not role.takes):
        raise ScenarioError((role.name, key), "the role converts nothing. Say what it `takes`.")
    if role.takes and role.takes == role.gives:
        raise ScenarioError(
            (role.name, "gives"), "it takes this too, and would gain energy from it for ever."
        )


def _check_letters(table: RoleTable, roles: Mapping[str, RoleKeys]) -> None:
    for name in (each for each in roles if roles[each].letter):
        for other in table.rows:
            if other.name != name and other.letter.upper() == table[name].letter:
                raise ScenarioError((name, "letter"), f"{other.name} has it. Choose another.")


class RoleDeclarations(Section):
    """RoleDeclarations holds the roles and substances that a scenario or a specimen declares."""

    chain: Annotated[Chain | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="A chain of conversions, in which each feeds on what the one before it makes.",
    )
    substances: Annotated[
        dict[str, SubstanceKeys], BeforeValidator(_by_name), Field(max_length=MAX_SUBSTANCES)
    ] = Field(default={}, description="Substances that cells can convert for energy.")
    roles: Annotated[dict[str, RoleKeys], BeforeValidator(_by_name)] = Field(
        default={}, description="Roles of your own, and changes to the usual five."
    )

    @field_validator("roles")
    @classmethod
    def _check_roles(cls, roles: dict[str, RoleKeys], info: ValidationInfo) -> dict[str, RoleKeys]:
        if not info.data.keys() >= {"chain", "substances"}:  # which have errors of their own
            return {}
        chain, n_usual = info.data["chain"], len(USUAL_ROLES.rows)
        if len({*USUAL_ROLES.names, *roles, *[GLAND] * bool(chain)}) > MAX_ROLES:
            raise ValueError(f"at most {MAX_ROLES - n_usual} roles can be added, with the gland.")
        for name, keys in roles.items():
            _check_role(name, keys, roles, chain)
        table = role_table(roles, chain)
        _check_letters(table, roles)
        substances = [*info.data["substances"], *(chain.substances if chain else ())]
        for name, keys in roles.items():
            _check_converting(table[name], keys, substances)
        return roles

    @model_validator(mode="after")
    def _check_substances_are_used(self) -> Self:
        used = {name for keys in self.roles.values() for name in (keys.takes, keys.gives)}
        for name in (each for each in self.substances if each not in used):
            raise ScenarioError(
                ("substances", name), "no role takes or gives it. Name it in one, or leave it out."
            )
        return self

    @property
    def has_substances(self) -> bool:
        return bool(self.chain or self.substances)

    @property
    def role_table(self) -> RoleTable:
        """Return the table of every role that is declared here, with the usual five."""
        return role_table(self.roles, self.chain)

    def declarations_of(self, names: Collection[str]) -> dict[str, Any]:
        """Return the keys `chain`, `substances` and `roles` that declare only the named roles.

        Each role is spelled out, so that it needs no other. The usual five need no declaration.
        """
        rows = [r for r in self.role_table.rows if r.name in {*names} - {*USUAL_ROLES.names, GLAND}]
        used = {name for role in rows for name in (role.takes, role.gives) if name}
        needs_chain = self.chain and (GLAND in names or used - self.substances.keys())
        return {
            "chain": self.chain.model_dump() if self.chain and needs_chain else None,
            "substances": {n: e.model_dump() for n, e in self.substances.items() if n in used},
            "roles": {role.name: _columns_of(role) for role in rows},
        }


def check_none_of_tissues(section: Any) -> None:
    """Refuse `roles`, `substances` or `chain` in a section that lies above `organisms.tissues`."""
    for key in section if isinstance(section, Mapping) else ():
        if (name := plain_key(key)) in RoleDeclarations.model_fields:
            raise ScenarioError((key,), f"this key is misplaced. Write organisms.tissues.{name}.")


def _columns_of(role: Role) -> dict[str, Any]:
    """Return the keys that declare a role, without those that have their default values."""
    blank = Role(role.name, "", "")._asdict()
    return {key: value for key, value in role._asdict().items() if value != blank[key]}
