import logging
import ntpath
import os
import socket
import threading
from datetime import timedelta
from threading import Event, Thread

import pytest
from operated import APRIL, alerting, post, run_steps, run_without_reports, stored, too_high

from itsc.schemas.messages import Message
from itsc.tasks.alerts import recipients, sending
from itsc.tasks.ingest.step import ingest

LATER = APRIL + timedelta(200)


def fault_of(outcome):
    [unsent] = outcome.unsent
    return unsent.figures["fault"]


def delivered(programme):
    return stored(programme, "tables.alerts")["delivered"].to_list()


def test_a_recipient_who_is_down_gets_it_later_and_the_other_only_once(programme, webhook, mail):
    programme.configure(alerting(mail.url(), webhook.url()))
    recipient = {"code": "delivery.service", "figures": {"number": 1, "service": "E-Mail"}}
    assert fault_of(post(programme, "a")) == Message("delivery.not_taken", recipient=recipient)
    assert (webhook.keys(), delivered(programme)) == (["capacity:a"], [False])
    mail.start()
    for _ in range(2):
        assert post(programme, on=LATER).unsent == []
    assert mail.keys() == webhook.keys() == ["capacity:a"]
    assert delivered(programme) == [True]


def test_a_closed_mailbox_does_not_repeat_the_alert_to_the_others(programme, mail):
    mail.start()
    mail.closed = {"left@example.org"}
    programme.configure(alerting(mail.url("left@example.org,stays@example.org")))
    post(programme, "a")
    assert fault_of(post(programme)).figures["recipient"]["figures"]["mailbox"] == 1
    mail.closed = set()
    post(programme)
    assert mail.keys("stays@example.org") == mail.keys("left@example.org") == ["capacity:a"]


def test_a_refused_message_does_not_hold_up_the_next(programme, webhook):
    webhook.refuses = lambda path, message: "poison" in message["title"]
    programme.configure(alerting(webhook.url()))
    post(programme, "poison", "b")
    assert (webhook.keys(), delivered(programme)) == (["capacity:b"], [False, True])


def test_a_recipient_who_wastes_time_is_left_for_the_next_run(programme, webhook, monkeypatch):
    tried = []
    webhook.refuses = lambda path, message: tried.append(message) or True
    monkeypatch.setattr(sending, "PATIENCE", 1e-9)
    programme.configure(alerting(webhook.url()))
    [fault] = post(programme, "a", "b", "c").unsent
    assert len(tried) == 1
    assert fault.figures["count"] == 3


def test_a_first_recipient_gets_recent_alerts_and_the_standing_advice(programme, webhook):
    run_without_reports(too_high(programme).folder, APRIL)
    post(programme, "old")
    post(programme, "recent", on=LATER - timedelta(10))
    programme.configure(alerting(webhook.url()))
    post(programme, on=LATER)
    assert webhook.kinds() == ["threshold_change", "capacity"]
    assert webhook.keys()[1] == "capacity:recent"
    assert delivered(programme) == [True, False, True]


def test_an_added_recipient_is_spared_the_backlog_of_a_dead_one(programme, webhook):
    webhook.refuses = lambda path, message: path == "dead"
    programme.configure(alerting(webhook.url("dead")))
    post(programme, "old")
    programme.configure(alerting(webhook.url("dead"), webhook.url("added")))
    post(programme, "new", on=LATER)
    assert webhook.keys("added") == ["capacity:new"]


def test_a_corrected_address_gets_what_the_wrong_one_missed(programme, webhook):
    programme.configure(alerting("no such thing"))
    assert fault_of(post(programme, "old")).code == "delivery.not_a_url"
    programme.configure(alerting(webhook.url()))
    assert post(programme, on=LATER).unsent == []
    assert (webhook.keys(), delivered(programme)) == (["capacity:old"], [True])


def test_an_alert_left_by_a_crash_goes_out_however_late_the_next_run(programme, webhook):
    programme.configure(alerting(webhook.url()))
    programme.save("unknown.csv", "a,b", "1,2")
    run_steps(programme.folder, APRIL, ingest)
    post(programme, on=LATER)
    assert webhook.kinds() == ["data_quality"]


@pytest.mark.parametrize("from_environment", [True, False])
def test_a_secret_is_neither_kept_nor_logged(
    programme, webhook, monkeypatch, caplog, capfd, from_environment
):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("HOOK_TOKEN", "s3cretTOKEN")
    programme.configure(
        alerting(webhook.url("${HOOK_TOKEN}" if from_environment else "s3cretTOKEN"))
    )
    webhook.refuses = lambda path, message: message["title"].endswith("b")
    outcome = post(programme, "a", "b")
    assert webhook.keys("s3cretTOKEN") == ["capacity:a"]
    assert "s3cret" not in f"{outcome}{caplog.text}{capfd.readouterr()}"
    assert all(b"s3cret" not in path.read_bytes() for path in programme.folder.glob("store/*.*"))


def test_a_missing_variable_is_named_and_loses_nothing(programme, webhook, monkeypatch):
    programme.configure(alerting("${ITSC_TEST_URL}"))
    assert fault_of(post(programme, "a")).figures["variable"] == "ITSC_TEST_URL"
    monkeypatch.setenv("ITSC_TEST_URL", webhook.url())
    post(programme, on=LATER)
    assert webhook.keys() == ["capacity:a"]


@pytest.mark.parametrize("before", ["tb%40north", "ann's"])
def test_a_password_is_filled_in_after_any_character(programme, webhook, monkeypatch, before):
    monkeypatch.setattr(os.path, "expandvars", ntpath.expandvars)
    monkeypatch.setenv("HOOK_TOKEN", "secret")
    programme.configure(alerting(webhook.url(before + "/${HOOK_TOKEN}")))
    post(programme, "a")
    assert webhook.received[0]["path"].endswith("/secret")


def test_users_text_stays_text_in_mail(programme, mail):
    mail.start()
    programme.configure(alerting(mail.url()))
    post(programme, "Ünï\r\nBcc: other@example.org", body="</script> =1+1 <b>ОШИБКА</b>")
    [message] = mail.received
    assert (message["Subject"], message["Bcc"]) == ("Test: Ünï Bcc: other@example.org", None)
    assert message.get_content_type() == "text/plain"
    assert message.get_content().startswith("</script> =1+1 <b>ОШИБКА</b>")


def test_a_service_for_short_messages_gets_the_title_and_the_key(programme, webhook, monkeypatch):
    monkeypatch.setattr(recipients, "SHORT", 10**6)
    programme.configure(alerting(webhook.url()))
    post(programme, "a")
    assert [(m["title"], m["message"]) for m in webhook.received] == [
        ("Test: a", "Key: capacity:a")
    ]


def test_the_brief_is_attached_and_a_failed_send_is_retried_by_any_run(programme, mail, cli):
    folder = programme.folder.rename(programme.folder.with_name("Région 100% #1"))
    programme.folder = folder
    programme.configure(alerting(mail.url()))
    programme.screen(3, people=100)
    assert cli("send-report", folder, "--as-of", APRIL).code == 1
    mail.start()
    assert cli("run", folder, "--as-of", APRIL).code == 0
    assert cli("send-report", folder, "--as-of", APRIL).code == 0
    assert mail.keys() == ["report:2025-04-05"]
    [attachment] = mail.received[0].iter_attachments()
    assert attachment.get_filename() == "latest.pdf"
    assert attachment.get_content() == (folder / "reports" / "latest.pdf").read_bytes()


def test_a_test_alert_says_which_address_works(programme, webhook, mail, cli):
    assert cli("test-alert", programme.folder).code == 2
    programme.configure(alerting(webhook.url(), mail.url()))
    done = cli("test-alert", programme.folder)
    assert (done.code, webhook.keys()) == (1, ["test"])
    assert done.out.startswith("Address 1")
    assert done.err.startswith("Address 2")


def test_a_webhook_that_trickles_its_reply_does_not_hold_the_run(programme, monkeypatch):
    monkeypatch.setattr(recipients, "SECONDS", 0.3)
    done, earlier = Event(), set(threading.enumerate())

    def trickle():
        with listener.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n")
            while not done.wait(0.05):
                connection.sendall(b".")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        Thread(target=trickle, daemon=True).start()
        programme.configure(alerting(f"json://127.0.0.1:{listener.getsockname()[1]}/hook"))
        unsent = post(programme, "One").unsent
        holding_the_exit = [
            each for each in set(threading.enumerate()) - earlier if not each.daemon
        ]
        done.set()
    assert not holding_the_exit
    assert [each.code for each in unsent] == ["delivery.will_retry"]


def test_a_teams_address_is_pasted_whole():
    url = (
        "https://example.api.powerplatform.com:443/powerautomate/automations/direct/workflows/"
        "a1b2/triggers/manual/paths/invoke?api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig=x"
    )
    [recipient] = recipients.recipients_of([url])
    assert (recipient.service.workflow, recipient.service.power_automate) == ("a1b2", True)
