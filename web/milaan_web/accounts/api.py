"""Members and tokens."""

from typing import Any

from apiflask import Schema, fields, validators

from milaan_store.accounts import members, storage, tokens
from milaan_store.administration.erasing import erase_member
from milaan_store.users.models import User
from milaan_web.addresses import site_address
from milaan_web.api.conventions import PageQuery, api_blueprint, page_of
from milaan_web.context import db, me
from milaan_web.paging import Page, paginate

blueprint = api_blueprint("accounts")


class MemberSchema(Schema):
    id = fields.Integer()
    name = fields.String()
    is_admin = fields.Boolean()
    is_active = fields.Boolean()
    stored_bytes = fields.Integer()
    storage_mb = fields.Integer(allow_none=True, metadata={"description": "Null is no limit."})

    def get_attribute(self, obj: Any, attr: str, default: Any) -> Any:
        if attr == "stored_bytes":
            return storage.stored_bytes(db(), obj)
        return storage.limit_mb(obj) if attr == "storage_mb" else getattr(obj, attr)


class NewMemberSchema(Schema):
    name = fields.String(required=True)
    is_admin = fields.Boolean(load_default=False)


class MemberChangeSchema(Schema):
    is_admin = fields.Boolean()
    is_active = fields.Boolean()
    storage_mb = fields.Integer(
        allow_none=True,
        strict=True,
        validate=validators.Range(1, storage.MAX_MB),
        metadata={"description": "Null is the default."},
    )


class InvitationSchema(Schema):
    member = fields.Nested(MemberSchema)
    link = fields.String(metadata={"description": "Sets the member's password. Works once."})


class NewTokenSchema(Schema):
    name = fields.String(required=True)


class TokenSchema(Schema):
    id = fields.Integer()
    name = fields.String()
    created_at = fields.DateTime()
    token = fields.String(metadata={"description": "Given once, when the token is made."})


@blueprint.get("/me")
@blueprint.output(MemberSchema)
def show_me() -> User:
    """The member whose token this is"""
    return me()


@blueprint.get("/members")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(MemberSchema))
def list_members(query_data: dict[str, int]) -> Page:
    """List the members (administrators only)"""
    members.require_administrator(me())
    return paginate(members.all_members(), **query_data)


@blueprint.post("/members")
@blueprint.input(NewMemberSchema)
@blueprint.output(InvitationSchema, 201)
def invite(json_data: dict[str, Any]) -> dict[str, Any]:
    """Invite a member (administrators only)"""
    return _invitation(members.invite(db(), me(), **json_data))


@blueprint.patch("/members/<int:user_id>")
@blueprint.input(MemberChangeSchema)
@blueprint.output(MemberSchema)
def change_member(user_id: int, json_data: dict[str, Any]) -> User:
    """Promote, demote, suspend or restore a member, or limit their storage (administrators only)"""
    user = members.member_to_manage(db(), me(), user_id)
    members.set_role(db(), user, json_data.get("is_admin", user.is_admin))
    storage.set_limit(db(), user, json_data.get("storage_mb", user.storage_mb))
    members.set_active(db(), user, json_data.get("is_active", user.is_active))
    db().commit()
    return user


@blueprint.delete("/members/<int:user_id>")
@blueprint.output({}, 204)
def erase(user_id: int) -> None:
    """Erase a suspended member with all their work (administrators only)"""
    erase_member(db(), members.member_to_manage(db(), me(), user_id))
    db().commit()


@blueprint.post("/members/<int:user_id>/password-link")
@blueprint.output(InvitationSchema, 201)
def new_password_link(user_id: int) -> dict[str, Any]:
    """Make a link that sets a member's password (administrators only)"""
    return _invitation(members.member_to_manage(db(), me(), user_id))


def _invitation(user: User) -> dict[str, Any]:
    link = members.password_link(db(), user, site_address())
    db().commit()
    return {"member": user, "link": link}


@blueprint.get("/tokens")
@blueprint.input(PageQuery, location="query")
@blueprint.output(page_of(TokenSchema))
def list_tokens(query_data: dict[str, int]) -> Page:
    """List your tokens"""
    return paginate(tokens.tokens_of(me()), **query_data)


@blueprint.post("/tokens")
@blueprint.input(NewTokenSchema)
@blueprint.output(TokenSchema, 201)
def create_token(json_data: dict[str, str]) -> dict[str, Any]:
    """Make a token"""
    token, secret = tokens.add_token(db(), me(), json_data["name"])
    db().commit()
    return {"id": token.id, "name": token.name, "created_at": token.created_at, "token": secret}


@blueprint.delete("/tokens/<int:token_id>")
@blueprint.output({}, 204)
def revoke_token(token_id: int) -> None:
    """Revoke one of your tokens"""
    tokens.remove_token(db(), me(), token_id)
    db().commit()
