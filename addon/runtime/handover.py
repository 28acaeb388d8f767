"""What one runtime tells the next, so that turns from before the change can still be undone and redone.

The records are plain values, which a runtime of any later version can read. The exceptions are the copies of pixels
and values that a step carries: the next runtime only calls their put_back method.
"""

from dataclasses import asdict

from .common.link import Message
from .files.backups import Entry
from .service import Service
from .undo.modes import Mode
from .undo.steps import Memo, Stack, Step
from .undo.turns import Turn

FORMAT = 1


def hand_over(service: Service) -> Message:
    workspace = service.workspace
    editor, turns = workspace.editor, workspace.turns
    whole = editor.whole_stack()
    return {
        "format": FORMAT,
        "document": workspace.document,
        "revision": workspace.revision,
        "edited_on": workspace.announcer.edited_on,
        "turns": [_turn_record(turn) for turn in turns.stepped()],
        "latest": turns.latest and turns.latest.id,
        "numbered": turns.numbered,
        "memos": [(tuple(step), _memo_record(memo)) for step, memo in editor.steps.memos.items()],
        "mode_steps": list(map(tuple, editor.mode_steps)),
        "undone_from": editor.undone_from and tuple(editor.undone_from),
        "whole_stack": whole and (list(map(tuple, whole.steps)), whole.active),
        "journal": workspace.journal.hand_over(),
        "pointing": workspace.pointing.hand_over(),
        "pixel_files": editor.pixel_store.files,
        "chats": service.chats.hand_over(),
    }


def take_over(service: Service, records: Message) -> None:
    workspace = service.workspace
    editor, turns = workspace.editor, workspace.turns
    workspace.document, workspace.revision = records["document"], records["revision"]
    workspace.announcer.edited_on = records["edited_on"]
    turns.adopt(map(_turn_from, records["turns"]), records["latest"], records["numbered"])
    editor.steps.memos = {Step(*step): _memo_from(memo) for step, memo in records["memos"]}
    editor.mode_steps = {Step(*step) for step in records["mode_steps"]}
    editor.undone_from = records["undone_from"] and Step(*records["undone_from"])
    editor.pixel_store.files = records["pixel_files"]
    if "pointing" in records:
        workspace.pointing.take_over(records["pointing"])
    service.chats.take_over(records.get("chats", []))
    if "journal" in records:
        workspace.journal.take_over(records["journal"])
    if records["whole_stack"]:
        steps, active = records["whole_stack"]
        editor.note_whole(Stack(tuple(Step(*step) for step in steps), active))


def _turn_record(turn: Turn) -> Message:
    return {
        "id": turn.id,
        "prompt": turn.prompt,
        "label": turn.label,
        "status": turn.status,
        "summary": turn.summary,
        "outside": turn.outside,
        "strays": list(map(tuple, turn.strays)),
        "changed_files": list(map(asdict, turn.changed_files)),
        "painted": turn.painted,
    }


def _turn_from(record: Message) -> Turn:
    turn = Turn(record["id"], record["prompt"], None, record["label"], status=record["status"], ended="done")
    turn.summary, turn.painted = record["summary"], record["painted"]
    turn.outside = record.get("outside", [])
    turn.strays = {Step(*step) for step in record["strays"]}
    turn.changed_files = [Entry(**entry) for entry in record["changed_files"]]
    return turn


def _memo_record(memo: Memo) -> Message:
    return {"touched": memo.touched, "mode": memo.mode and memo.mode._asdict(), "carried": memo.carried}


def _memo_from(record: Message) -> Memo:
    return Memo(record["touched"], record["mode"] and Mode(**record["mode"]), record["carried"])
