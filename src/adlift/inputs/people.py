"""One key for each person, across all the inputs of the log studies."""

from functools import reduce
from operator import or_

from adlift.inputs import ids
from adlift.inputs.columns import Column, Input
from adlift.mistakes import UnusableError, suggestion


def required(opened: Input, name: str) -> Column:
    if name not in opened.columns:
        raise opened.mistake(
            f'there is no column "{name}", so say which is meant with columns: {{{name}: '
            f"your_column}}{suggestion(name, (column.name for column in opened.columns.values()))}"
        )
    return opened.column("adlift", name)


class People:
    def __init__(self, inputs: list[Input], identities: Input | None, ignored: list[str]) -> None:
        self._ignored = ignored
        columns = [(opened, required(opened, "user_id")) for opened in inputs]
        if identities:
            columns += [
                (identities, required(identities, each)) for each in ("user_id", "person_id")
            ]
        cases = (ids.examine(opened, column, ignored) for opened, column in columns)
        self._case = reduce(or_, cases, ids.LetterCase())
        self._persons = self._checked_persons(identities) if identities else None

    def keyed(self, opened: Input, selected: str, condition: str = "true") -> str:
        """A select of the items `selected`, after `user_id` and `user_key`."""
        user, key = self._id(opened, "user_id"), self._case.key(opened.sql, "own_id")
        own = f"(select {user} as own_id, {selected} from {opened.source} where {condition}) as own"
        if not self._persons:
            return f"select own_id as user_id, {key} as user_key, own.* from {own}"
        return f"""
            select
                coalesce(persons.person_id, own_id) as user_id,
                coalesce(persons.person_key, {key}) as user_key,
                own.*
            from {own} left join ({self._persons}) as persons on {key} = persons.listed_key
        """

    def _id(self, opened: Input, name: str) -> str:
        return ids.user_id(opened, required(opened, name), self._ignored)

    def _checked_persons(self, identities: Input) -> str:
        user, person = self._id(identities, "user_id"), self._id(identities, "person_id")
        persons = f"""
            select
                {self._case.key(identities.sql, "listed_id")} as listed_key,
                {self._case.key(identities.sql, "person_id")} as person_key,
                min(person_id) as person_id
            from (select {user} as listed_id, {person} as person_id from {identities.source}) as ids
            where listed_id is not null and person_id is not null
            group by 1, 2
        """
        # A person is their own person, so this finds chains too.
        (found,) = identities.look(f"""
            with persons as ({persons}),
            claims as (
                select listed_key, person_key from persons
                union select person_key, person_key from persons
            )
            select count(*) - count(distinct listed_key) as ids from claims
        """)
        if found["ids"]:
            raise UnusableError(
                f"In adlift_identities, {found['ids']:,} of the ids belong to several persons, or "
                "are a person and belong to another; give each id its one final person, and leave "
                'out shared devices with "where".'
            )
        return persons
