"""Calls and writes that set off code which a flow does not follow, so that it can say so."""

from codeloupe.graph.model import bare_name, path_of
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.model import Table
from codeloupe.languages.dialect import words
from codeloupe.tools.flows.libraries import origin_of

_ANNOUNCING = words(
    "emit emitAsync $emit dispatchEvent publishEvent publish Publish PublishAsync publishAll "
    "fireAsync send_robust basic_publish basicPublish BasicPublish convertAndSend sendToQueue "
    "produce Produce ProduceAsync broadcast broadcast_to perform_later perform_async deliver_later"
)
_IN_PHP = words("event dispatch notify")
_SENDING = words("send send_message sendMessage fire")
_CHANNELS = words("dispatch blinker signals kafka kafkajs aiokafka jms amqp amqplib stream event")
_CALLBACKS = words(
    "before_save after_save before_create after_create before_update after_update after_commit "
    "after_create_commit after_update_commit before_destroy after_destroy before_validation "
    "PrePersist PostPersist PreUpdate PostUpdate PreRemove EntityListeners "
    "BeforeInsert AfterInsert BeforeUpdate AfterUpdate BeforeCreate AfterCreate BeforeSave "
    "beforeCreate afterCreate beforeSave afterSave addHook booted ObservedBy dispatchesEvents"
)
_SUBSCRIBING = ("receiver", "connect", "listens_for", "listen", "observe")
_SIGNALS = ("post_save", "pre_save", "post_delete", "pre_delete", "sqlalchemy", "::observe")


def announces(call: Code) -> bool:
    """Whether it raises an event, sends a signal or hands a message to a broker."""
    if call.name in _SENDING:
        return not _CHANNELS.isdisjoint(origin_of(call).split("."))
    return call.name in _ANNOUNCING or (call.file.language == "php" and call.name in _IN_PHP)


def has_callbacks(project: Project, table: Table) -> bool:
    """Whether the source has code that its mapper runs when a row is written."""
    name = bare_name(table.model)
    for file in project.files() if table.model else ():
        if file.path == path_of(table.model):
            model = project.definition(table.model, file)
            is_hooked = "mongoose" in file.modules and any(file.calls("pre", "post"))
            if is_hooked or any((model if model.is_class else file.root).mentions(*_CALLBACKS)):
                return True
        if name in file.text and not file.is_test and any(s in file.text for s in _SIGNALS):
            calls = file.calls(*_SUBSCRIBING)
            if any(any(call.mentions(name)) for call in calls):
                return True
    return False
