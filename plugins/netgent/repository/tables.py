"""The repository's tables. A change here needs a migration."""

from sqlmodel import Field, SQLModel


class _OfRule(SQLModel):
    app: str = Field(primary_key=True)
    rule_key: str = Field(primary_key=True)


class RevisionRow(_OfRule, table=True):
    __tablename__ = "revision"
    id: str = Field(primary_key=True, index=True)
    name: str
    format: int
    body: str
    parent: str | None
    cause: str
    means: str
    tokens: int
    retired: bool = False
    made_s: float


class ProofRow(_OfRule, table=True):
    __tablename__ = "proof"
    revision: str = Field(primary_key=True)
    app_version: str = Field(primary_key=True)
    proven_s: float


class PinRow(_OfRule, table=True):
    __tablename__ = "pin"
    revision: str


class AnswerRow(SQLModel, table=True):
    """What a model answered, by the hash of all that it was asked."""

    __tablename__ = "answer"
    key: str = Field(primary_key=True)
    body: str
