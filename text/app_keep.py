"""The app's Keep screen."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    "daily": N_("Daily run"),
    "daily_about": N_(
        "While this computer is on, itsc reads new files each day, checks the sites each week, "
        "and sends the brief each month. The app need not be open."
    ),
    "on": N_("On"),
    "off": N_("Off"),
    "turn_on": N_("Turn on"),
    "turn_off": N_("Turn off"),
    "is_on": N_("The daily run is on."),
    "is_off": N_("The daily run is off."),
    "share": N_("For the national team"),
    "share_about": N_(
        "One file of counts, with nobody's ID or name in it. Send it to the national team alone, "
        "as some of its counts are small."
    ),
    "share_button": N_("Download the file"),
    "backups_about": N_(
        "A backup holds people's IDs. Keep a copy on a drive that is locked away, in case this "
        "computer is lost."
    ),
    "back_up": N_("Back up now"),
    "download": N_("Download a copy"),
    "restore": N_("Restore a backup"),
    "restore_about": N_(
        "Corrections and changes of threshold made since the backup are undone. The present "
        "store is kept beside it."
    ),
    "from_here": N_("A backup on this computer"),
    "alerts_about": N_(
        "Who is told when the threshold should change, and is sent the monthly brief. No "
        "message names a person."
    ),
    "address": N_("Address {number}"),
    "test": N_("Send a test"),
    "now_test": N_("Send a test, to be sure that it arrives."),
    "test_failed": "{outcomes:lines}",
    "add_mail": N_("Add e-mail addresses"),
    "to": N_("Send to (separate several with commas)"),
    "sender": N_("Send from this address"),
    "password": N_("Its password"),
    "user": N_("User name, if not the address"),
    "server": N_("Its mail server, such as smtp.example.org"),
    "port": N_("Port"),
    "password_about": N_(
        "The password is kept in the programme's settings, and so in its backups. Use an app "
        "password, or a mailbox made for this."
    ),
    "not_a_mailbox": N_("Write an e-mail address, such as name@example.org."),
    "add_other": N_("Add Teams, Slack or another service"),
    "other": N_("Its webhook address, or an Apprise URL"),
}
