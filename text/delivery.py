"""Who a message was for, and why it did not reach them."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    "subject": N_("{programme}: {title}"),
    "key": N_("Key: {key}"),
    "address": N_("Address {number} under [alerts]"),
    "mailbox": N_("Address {number} under [alerts] (mailbox {mailbox})"),
    "service": N_("Address {number} under [alerts] ({service})"),
    "taken": N_("{recipient} took the message."),
    "not_taken": N_(
        "{recipient} did not take the message. Check the address, its password and the connection."
    ),
    "variable_unset": N_("{recipient} needs the environment variable {variable}."),
    "not_a_url": N_("{recipient} is not a URL that Apprise can use."),
    "will_retry": Plural(
        "{fault} The next run will try its message again.",
        "{fault} The next run will try its {count:count} messages again.",
    ),
    "nobody_to_send_to": N_(
        "{path} names nobody to send to. Under [alerts], list Apprise URLs: to = "
        '["${{ITSC_ALERT_URL}}"]'
    ),
    "all_have_the_report": N_("Every recipient has today's report."),
}
