# Deployments for Prefect workers; docs/guide/running.md has the steps. One machine needs only
# `itsc serve`, which takes its schedules from each programme.toml instead.
#
# ITSC_PROGRAMMES is the full path of one programme, or of a folder of programmes. For a folder,
# each scheduled run starts one run per programme, which any worker may take, and the national
# deployment puts their counts together with any shared files there.
name: itsc

# Workers have itsc installed, so there is no code to fetch.
pull: []

definitions:
  shared: &shared
    parameters:
      folder: "{{ $ITSC_PROGRAMMES }}"
    work_pool:
      name: itsc
      job_variables:
        env:
          DO_NOT_TRACK: "1"
  timezone: &timezone UTC

deployments:
  - <<: *shared
    name: daily
    entrypoint: itsc.flows.monitor.monitor
    schedules:
      - cron: "0 6 * * *"
        timezone: *timezone

  - <<: *shared
    name: weekly
    entrypoint: itsc.flows.monitor.check
    schedules:
      - cron: "0 7 * * 1"
        timezone: *timezone

  - <<: *shared
    name: monthly
    entrypoint: itsc.flows.monitor.report
    schedules:
      - cron: "0 8 10 * *"
        timezone: *timezone

  - <<: *shared
    name: national
    entrypoint: itsc.flows.monitor.national
    schedules:
      - cron: "0 9 * * *"
        timezone: *timezone
