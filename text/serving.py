"""What `itsc serve` and the flows say."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    "dashboard": N_("Dashboard: {address}"),
    "sign_in": N_("Sign in with the text in {source}"),
    "schedule": N_("{folder}: {flow} {cron} ({zone})"),
    "not_scheduled": N_(
        "{folder}: {flow} will not run, as Prefect refused it ({kind}). Check [schedule], which "
        "gives {cron}, and its timezone."
    ),
    "lost": N_(
        "The Prefect server is not answering ({kind}). Trying again in {seconds:exact} seconds."
    ),
    "ready": N_("Serving. Press Ctrl-C to stop."),
    "stopped": N_("Stopped."),
    "default_schedule": N_(
        "{error}\nIt gets the default schedule, and its runs fail until that is put right."
    ),
    "all_wrong": "{errors:lines}",
    "already": N_("Another `itsc serve` is using {home}. Stop that one first."),
    "port_taken": N_("Port {port} is in use or not allowed. Give another --port."),
    "did_not_start": N_("The Prefect server did not start. Its reason is shown above."),
    "no_answer": N_(
        "The Prefect server at PREFECT_API_URL did not answer ({kind}). Check that it is running "
        "and PREFECT_API_AUTH_STRING, or unset PREFECT_API_URL."
    ),
    "relative_folder": N_("Set ITSC_PROGRAMMES to the programmes' full path, and deploy again."),
    "cut_short": N_("itsc serve stopped during this run."),
    "loaded": Plural("{count:count} file loaded.", "{count:count} files loaded."),
    "problems": Plural("{count:count} row needs a look.", "{count:count} rows need a look."),
    "refused": Plural(
        "{count:count} file was refused. `itsc status` names it.",
        "{count:count} files were refused. `itsc status` names them.",
    ),
}
