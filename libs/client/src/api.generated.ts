// Written by `npm run client:types` from the OpenAPI document. Do not edit.
export interface paths {
    "/health/live": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Fails when there is work, Postgres and Kafka answer, and nothing advances */
        get: operations["Health_live"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/health/ready": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Fails while Postgres or Kafka does not answer */
        get: operations["Health_ready"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** This process's Prometheus metrics */
        get: operations["Health_metrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send events
         * @description One event or a list, also in CloudEvents' structured, batch and binary modes. One bad event refuses the whole list. A 503 leaves open whether the events were stored: with ids, sending them again is safe.
         */
        post: operations["Events_send"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List workflows by name */
        get: operations["Workflows_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a workflow's draft, newest version and switches */
        get: operations["Workflows_get"];
        /** Save the draft, and publish it if asked */
        put: operations["Workflows_save"];
        post?: never;
        /**
         * Delete a workflow and cancel its runs
         * @description Its log stays.
         */
        delete: operations["Workflows_delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{name}/publish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Publish the draft
         * @description An unchanged document makes no new version.
         */
        post: operations["Workflows_publish"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{name}/versions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List versions, newest first */
        get: operations["Workflows_versions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{name}/versions/{version}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read one version */
        get: operations["Workflows_version"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{name}/enabled": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Switch a workflow on or off, in all its versions */
        put: operations["Workflows_switchWorkflow"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{name}/steps/{id}/enabled": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Switch a step on or off, in all versions */
        put: operations["Workflows_switchStep"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{name}/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Check a workflow without saving it
         * @description An invalid one is a 200 too.
         */
        post: operations["Trials_check"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{name}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start a test run of the draft
         * @description It does not wait, and sends only if asked.
         */
        post: operations["Trials_test"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workflows/{name}/migrate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move unfinished runs to another version
         * @description Steps are matched by id. A run that cannot be mapped stays where it is, and is listed with the reason.
         */
        post: operations["Moves_move"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List sources by name */
        get: operations["Sources_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a source, and what keeps it from working */
        get: operations["Sources_get"];
        /**
         * Save a source
         * @description It is in force when this answers.
         */
        put: operations["Sources_put"];
        post?: never;
        /**
         * Delete a source
         * @description The runs that it started go on.
         */
        delete: operations["Sources_delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources/{name}/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Check a source without saving it
         * @description An invalid one is a 200 too.
         */
        post: operations["Samples_check"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources/{name}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Show what a sample maps to
         * @description It needs no signature, and nothing is accepted.
         */
        post: operations["Samples_test"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/hooks/{workspace}/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take a source's webhook
         * @description It needs a signature, and no key. A verified body that cannot be mapped is kept as a dead letter. Slack and Twilio, which act on the answer, get an empty one.
         */
        post: operations["Hooks_take"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read the workspace's settings */
        get: operations["Settings_get"];
        /** Replace the workspace's settings */
        put: operations["Settings_put"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Change some of the workspace's settings
         * @description A JSON merge patch: objects are merged, and null removes a setting or an entry.
         */
        patch: operations["Settings_patch"];
        trace?: never;
    };
    "/v1/workspaces": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List workspaces */
        get: operations["Workspaces_list"];
        put?: never;
        /** Make a workspace and its first admin key */
        post: operations["Workspaces_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read what a workspace is allowed */
        get: operations["Workspaces_get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Set what a workspace is allowed
         * @description A list that is given replaces the stored one.
         */
        patch: operations["Workspaces_allow"];
        trace?: never;
    };
    "/v1/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tell whose key this is */
        get: operations["Caller_get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List keys, oldest first */
        get: operations["Keys_list"];
        put?: never;
        /** Make a key */
        post: operations["Keys_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Revoke a key
         * @description It stops working everywhere within 5 seconds.
         */
        delete: operations["Keys_revoke"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/secrets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List secrets, without their values */
        get: operations["Secrets_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/secrets/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a secret, without its value */
        get: operations["Secrets_get"];
        /**
         * Store a secret
         * @description The hosts change only together with the value, so nobody can point a stored value at another host.
         */
        put: operations["Secrets_put"];
        post?: never;
        /** Delete a secret */
        delete: operations["Secrets_delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspace/signing-secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read the signing secret */
        get: operations["SigningSecret_get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspace/signing-secret/rotate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Replace the signing secret
         * @description The previous one signs too for 24 hours.
         */
        post: operations["SigningSecret_rotate"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces/rotate-key": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Encrypt every workspace's secrets with the first key of MORROW_ENCRYPTION_KEY */
        post: operations["Rotation_rotate"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the changes that were made through the API, newest first */
        get: operations["Audit_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/waits": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List waits, soonest first */
        get: operations["Waits_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/waits/forecast": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count waits by the hour in which they fall due */
        get: operations["Waits_forecast"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/waits/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Cancel a wait and what it holds, for good */
        post: operations["Waits_cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/waits/{id}/run-now": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** End a wait now; the switches and its condition are still checked */
        post: operations["Waits_runNow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/waits/{id}/reschedule": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give a wait a new instant; it stops following its subject and leaves its queue */
        post: operations["Waits_reschedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/waits/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Cancel the waits that match a filter */
        post: operations["Waits_cancelAll"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/waits/run-now": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** End the waits that match a filter now */
        post: operations["Waits_runAllNow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/waits/reschedule": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give the waits that match a filter a new instant */
        post: operations["Waits_rescheduleAll"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/pauses": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List pauses, oldest first, with how much each holds */
        get: operations["Pauses_list"];
        put?: never;
        /**
         * Hold the actions of a step, a workflow, an endpoint or the workspace
         * @description It is in force when this answers. One in force with the same scope and reason is changed, not doubled.
         */
        post: operations["Pauses_begin"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/pauses/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * End a pause, and let what it held go, oldest first
         * @description While it is releasing, this changes its rate.
         */
        delete: operations["Pauses_end"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/subjects/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a subject's attributes */
        get: operations["Subjects_read"];
        /** Replace a subject's attributes; the waits that read them move */
        put: operations["Subjects_replace"];
        post?: never;
        /**
         * Delete a subject's attributes and cancel its runs, and erase it if asked
         * @description An erasure that is done within ten seconds is a 200, and any other a 202.
         */
        delete: operations["Subjects_remove"];
        options?: never;
        head?: never;
        /**
         * Merge attributes into a subject at every depth; null removes one
         * @description A key that may not read gets back only what it sent.
         */
        patch: operations["Subjects_merge"];
        trace?: never;
    };
    "/v1/subjects/{id}/erasure": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read how far a subject's latest erasure is */
        get: operations["Subjects_erasure"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/later/{key}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read the call with a key */
        get: operations["Calls_read"];
        /**
         * Schedule one action, or one that recurs. The same body again changes nothing; another replaces it while it waits
         * @description After a cancel, any body starts anew. A call that uses a secret needs the role admin.
         */
        put: operations["Calls_put"];
        post?: never;
        /** Cancel a call that waits or recurs */
        delete: operations["Calls_cancel"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/schedules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the schedules that are on */
        get: operations["Schedules_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/schedules/{workflow}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a schedule, with its next tick and the ticks that were dropped */
        get: operations["Schedules_read"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/schedules/{workflow}/run-now": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Start an extra run, and keep the pending tick */
        post: operations["Schedules_runNow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/schedules/{workflow}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Drop the pending tick alone */
        post: operations["Schedules_cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/queues": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the locks that are held and the queues in recent use, with their depth */
        get: operations["Queues_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/queues/reset": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Forget an empty queue's last slot, so that the next wait counts from now */
        post: operations["Queues_reset"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/simulations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Play a scenario on a virtual clock. Nothing is sent or stored */
        post: operations["Simulations_simulate"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/time/resolve": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Work out when a timing would end, and why */
        post: operations["Time_resolve"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/time/occurrences": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** List a schedule's next occurrences */
        post: operations["Time_occurrences"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/time/zone": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Look up a time zone and its clock changes */
        get: operations["Time_zone"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/time/zones": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Search for a time zone */
        get: operations["Time_zones"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/event-log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List events and what became of each, newest first */
        get: operations["EventLog_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/event-log/tail": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow the event log
         * @description Oldest first. Each answer goes on exactly where the one before stopped.
         */
        get: operations["EventLog_tail"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/event-log/unrouted": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count, by type, the events that no workflow cared for */
        get: operations["EventLog_unrouted"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/event-log/deliveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the last requests and records that sources were given, newest first
         * @description Each source keeps 20, and the last request that it refused.
         */
        get: operations["Deliveries_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List runs, newest first */
        get: operations["Runs_list"];
        put?: never;
        post?: never;
        /** Cancel a workflow's runs and clear its log */
        delete: operations["Runs_clear"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/runs/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a run, with its event, steps and attempts */
        get: operations["Runs_read"];
        put?: never;
        post?: never;
        /** Cancel a run and delete it from the log */
        delete: operations["Runs_delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/runs/{id}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take a run that ended with errors up again at its failed steps
         * @description One that cannot go on is refused as `not_resumable`, with the reason as the code in `errors`.
         */
        post: operations["Resumes_resume"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/runs/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resume the runs that ended with errors and match a filter */
        post: operations["Resumes_resumeAll"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/actions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List actions across runs, the newest run first */
        get: operations["Actions_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/actions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read an action, with its attempts */
        get: operations["Actions_read"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/actions/{id}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send a failed action again, as a new run with the same webhook-id
         * @description One that is held back is refused as `not_replayable`, with the reason as the code in `errors`.
         */
        post: operations["Actions_replay"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/actions/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Replay the failed actions that match a filter and have not been replayed */
        post: operations["Actions_replayAll"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/dead-letters": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the messages that were set aside, newest first */
        get: operations["DeadLetters_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/dead-letters/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a dead letter, with its payload */
        get: operations["DeadLetters_read"];
        put?: never;
        post?: never;
        /** Delete a dead letter */
        delete: operations["DeadLetters_delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/dead-letters/{id}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send a dead letter to its topic again. It returns to the list if it fails again
         * @description A source's is mapped at once, and a 409 says why it still cannot be.
         */
        post: operations["DeadLetters_replay"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/dead-letters/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Map a source's dead letters again, oldest first */
        post: operations["DeadLetters_replayAll"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count runs, errors and lateness over time */
        get: operations["Stats_read"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/backtests": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Play recorded events through a draft and the published version, and compare their calls
         * @description Nothing is sent or stored.
         */
        post: operations["Backtests_backtest"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Healthy: {
            /** @enum {string} */
            status: "ok";
        };
        /** @description A CloudEvent. Other attributes are kept as its extensions. */
        NewEvent: {
            /** @description Such as order.paid. */
            type: string;
            /** @description The same source and id start a workflow once. Made up when absent. */
            id?: string | number;
            /** @description "api" when absent. */
            source?: string;
            /** @description Whom or what it is about. Events with one subject apply in order. */
            subject?: string | number;
            /** @description When it happened, in RFC 3339. No wait counts from it. */
            time?: string;
            /** @description Any JSON, kept exactly as it is sent. */
            data?: unknown;
        } & {
            [key: string]: unknown;
        };
        AcceptedEvents: {
            /** @description The id of each event, in order. */
            ids: string[];
            /** @description For an event sent alone: the URL of a redirect step that it reached. */
            redirect?: string;
        };
        WorkflowSummary: {
            name: string;
            description?: string;
            /** @description That of the newest version, else that of the draft. */
            trigger: {
                [key: string]: unknown;
            };
            triggerSentence: string;
            enabled: boolean;
            /** @description The newest; null until it is published. */
            version: number | null;
            /** Format: date-time */
            publishedAt: string | null;
            /** Format: date-time */
            savedAt: string;
            /** @description Whether publishing the draft would make a version. */
            unpublishedChanges: boolean;
        };
        Workflow: {
            name: string;
            description?: string;
            /** @description That of the newest version, else that of the draft. */
            trigger: {
                [key: string]: unknown;
            };
            triggerSentence: string;
            enabled: boolean;
            /** @description The newest; null until it is published. */
            version: number | null;
            /** Format: date-time */
            publishedAt: string | null;
            /** Format: date-time */
            savedAt: string;
            /** @description Whether publishing the draft would make a version. */
            unpublishedChanges: boolean;
            /** @description It is off because its file was gone, and publishing switches it on. */
            pruned: boolean;
            disabledSteps: string[];
            draft: components["schemas"]["WorkflowDefinition"];
            published: components["schemas"]["WorkflowVersion"] | null;
            /** @description The versions that have unfinished runs, the newest first. */
            waitingRuns: {
                version: number;
                count: number;
            }[];
            /** @description What does not stop the draft from being published: variables that it needs and that are not set. */
            warnings: components["schemas"]["FieldError"][];
        };
        WorkflowDefinition: {
            /** @description The YAML or JSON as it was sent. */
            source: string;
            document: {
                [key: string]: unknown;
            };
            /** @description Every step at any depth, in document order. */
            steps: components["schemas"]["WorkflowStep"][];
        };
        WorkflowStep: {
            id: string;
            /** @enum {string} */
            kind: "http" | "email" | "kafka" | "emit" | "set" | "log" | "redirect" | "block" | "later" | "loop" | "stop" | "waitFor" | "repeat" | "delay";
            sentence: string;
            /** @description The id of the block that holds it. */
            parent?: string;
            enabled: boolean;
        };
        WorkflowVersion: {
            version: number;
            /** Format: date-time */
            publishedAt: string;
            /** @description The YAML or JSON as it was sent. */
            source: string;
            document: {
                [key: string]: unknown;
            };
            /** @description Every step at any depth, in document order. */
            steps: components["schemas"]["WorkflowStep"][];
        };
        FieldError: {
            /** @description Where the fault is, such as steps[1].later.until. */
            path: string;
            code: string;
            message: string;
            line?: number;
            column?: number;
        };
        WorkflowVersionSummary: {
            version: number;
            /** Format: date-time */
            publishedAt: string;
        };
        WorkflowSwitch: {
            enabled: boolean;
            /** @description It goes off only until it is next published. */
            pruned?: boolean;
        };
        Switch: {
            enabled: boolean;
        };
        WorkflowCheck: {
            /** @description Whether it could be published as it is. */
            valid: boolean;
            errors: components["schemas"]["FieldError"][];
            /** @description What does not stop the draft from being published: variables that it needs and that are not set. */
            warnings: components["schemas"]["FieldError"][];
            /** @description Present whenever it could be saved as a draft. */
            document?: {
                [key: string]: unknown;
            };
            /** @description Every step at any depth, in document order. */
            steps: components["schemas"]["WorkflowStep"][];
        };
        WorkflowTest: {
            /** @description A sample. Its type is by default that of the workflow's trigger. */
            event?: {
                /** @description Such as order.paid. */
                type?: string;
                /** @description The same source and id start a workflow once. Made up when absent. */
                id?: string | number;
                /** @description "api" when absent. */
                source?: string;
                /** @description Whom or what it is about. Events with one subject apply in order. */
                subject?: string | number;
                /** @description When it happened, in RFC 3339. No wait counts from it. */
                time?: string;
                /** @description Any JSON, kept exactly as it is sent. */
                data?: unknown;
            } & {
                [key: string]: unknown;
            };
            /** @description Run only this step. */
            step?: string;
            /** @description Really perform the actions, instead of only rendering them. */
            send?: boolean;
            /** @description By step id: what a step that the test does not send, or does not run, is taken to answer. */
            responses?: {
                [key: string]: number | {
                    /** @default 200 */
                    status?: number;
                    headers?: {
                        [key: string]: string | number;
                    };
                    body?: unknown;
                };
            };
            /** @description With `step`: the item of the loop around it. */
            item?: unknown;
            /** @description A workflow, or its YAML, to test in place of the draft. */
            document?: string | {
                [key: string]: unknown;
            };
        };
        TestRun: {
            /** @description Its id in /v1/runs. */
            run: string;
        };
        RunsMove: {
            /** @description By default the newest version. */
            to?: number;
            /** @description Only the runs on this version. */
            from?: number;
            subject?: string;
            /** Format: uuid */
            run?: string;
            /** @description Work each wait out again by its new timing. */
            retime?: boolean;
            /** @description Only answer what would happen. */
            dryRun?: boolean;
            /**
             * Format: date-time
             * @description Only the runs that had started by then, or in a resume had ended.
             */
            asOf?: string;
            /** @description The `next` of the answer before. */
            cursor?: string;
        };
        RunsRepaired: {
            /** @description The runs that were changed, or in a dry run would be. */
            count: number;
            /** @description The first 10 of them. */
            examples: {
                run: string;
                subject?: string;
                /** @description The version that it was on. */
                version: number;
                /** @description What happens to its steps, in words. */
                changes: string[];
            }[];
            /** @description The runs that stay as they are, each with the reason. */
            refused: {
                run: string;
                code: string;
                message: string;
            }[];
            /**
             * Format: date-time
             * @description Of a dry run by filter: give it back to reach no run that has come since.
             */
            asOf?: string;
            /** @description Not null when there is more: call again with it as `cursor`. */
            next: string | null;
        };
        Source: {
            name: string;
            document: {
                [key: string]: unknown;
            };
            /** @description The YAML or JSON as it was sent. */
            text: string;
            /** Format: date-time */
            savedAt: string;
            /** @description For a webhook: what follows Morrow's address in the one to give its sender. */
            path?: string;
            /** @description What keeps it from working at present. */
            fault: string | null;
        };
        SourceCheck: {
            valid: boolean;
            errors: components["schemas"]["FieldError"][];
        };
        SourceSample: {
            /** @description Any JSON, or text as it would arrive. A record is given decoded, and a tombstone as null. */
            body: unknown;
            headers?: {
                [key: string]: string;
            };
            query?: {
                [key: string]: string | string[];
            };
            key?: unknown;
            /** Format: date-time */
            timestamp?: string;
            /** @description A source to try in place of the saved one. */
            document?: string | {
                [key: string]: unknown;
            };
        };
        MappedSample: {
            /** @description None if "if" passes over the sample. A change to a subject is an event too. */
            events: {
                id: string;
                source: string;
                type: string;
                subject?: string;
                time: string;
                data: unknown;
            }[];
            /** @description Why it, or some of its items, would become a dead letter. */
            error?: string;
        };
        TakenWebhook: {
            /** @description Of the events that were made. */
            ids: string[];
            /** @description The id of the dead letter, if it could not all be mapped. */
            deadLetter?: string;
        };
        WorkspaceSettings: {
            name: string;
            /** @description The zone of workflows that name none. */
            timezone: string;
            /**
             * @description How 03/04/2027 is read. When unset, such a date is refused.
             * @enum {string}
             */
            dateOrder?: "dmy" | "mdy";
            synonyms: {
                [key: string]: string;
            };
            calendars: {
                [key: string]: {
                    /** @description Monday to Friday unless given */
                    workdays?: string | string[];
                    /** @description Dates such as 2027-12-24 */
                    holidays?: string | string[];
                    /** @description The ISO code of a country or a region, such as DE or DE-BY, for its public holidays */
                    country?: string;
                };
            };
            /** @description What tokens and conditions see as vars. */
            vars: {
                [key: string]: unknown;
            };
        };
        WorkspaceSettingsChange: {
            /** @description Cannot change. It is accepted so that what was read can be sent back. */
            name?: string;
            /** @description The zone of workflows that name none. */
            timezone?: string | null;
            /**
             * @description How 03/04/2027 is read. When unset, such a date is refused.
             * @enum {string|null}
             */
            dateOrder?: "dmy" | "mdy" | null;
            /** @description Words and what they stand for, such as {"tea time": "4:00 PM"}. */
            synonyms?: {
                [key: string]: unknown;
            } | null;
            /** @description By name: { workdays, holidays, country }. */
            calendars?: {
                [key: string]: unknown;
            } | null;
            /** @description What tokens and conditions see as vars. */
            vars?: {
                [key: string]: unknown;
            } | null;
        };
        Workspace: {
            name: string;
            kafkaTopics: string[];
            mailSenders: string[];
            /** @description How many events and /v1/later calls it may send in a second; null for no limit. */
            eventsPerSecond: number | null;
            /** @description With this many unfinished runs, it is refused whatever would start more; null for no limit. */
            waitingRuns: number | null;
            /** Format: date-time */
            createdAt: string;
            /** @description What is wrong with its events topic in Kafka. Events over HTTP still work. */
            topicFault?: string;
        };
        /** @description It may use no topic and no sender unless they are given. */
        NewWorkspace: {
            name: string;
            /** @description What kafka actions may publish to. "orders.*" allows every topic that starts so, but never one of Morrow's own. */
            kafkaTopics?: string[];
            /** @description Whom email actions may send as: an address, "@example.com" or "*". */
            mailSenders?: string[];
            /** @description How many events and /v1/later calls it may send in a second; null for no limit. */
            eventsPerSecond?: number | null;
            /** @description With this many unfinished runs, it is refused whatever would start more; null for no limit. */
            waitingRuns?: number | null;
        };
        CreatedWorkspace: {
            name: string;
            kafkaTopics: string[];
            mailSenders: string[];
            /** @description How many events and /v1/later calls it may send in a second; null for no limit. */
            eventsPerSecond: number | null;
            /** @description With this many unfinished runs, it is refused whatever would start more; null for no limit. */
            waitingRuns: number | null;
            /** Format: date-time */
            createdAt: string;
            /** @description What is wrong with its events topic in Kafka. Events over HTTP still work. */
            topicFault?: string;
            /** @description Its first admin key. Shown only now. */
            key: string;
        };
        WorkspaceAllowances: {
            /** @description What kafka actions may publish to. "orders.*" allows every topic that starts so, but never one of Morrow's own. */
            kafkaTopics?: string[];
            /** @description Whom email actions may send as: an address, "@example.com" or "*". */
            mailSenders?: string[];
            /** @description How many events and /v1/later calls it may send in a second; null for no limit. */
            eventsPerSecond?: number | null;
            /** @description With this many unfinished runs, it is refused whatever would start more; null for no limit. */
            waitingRuns?: number | null;
        };
        Caller: {
            workspace: string;
            /** @enum {string} */
            role: "viewer" | "producer" | "scheduler" | "operator" | "admin";
            root: boolean;
            /** @description Which actions are set up. */
            services: {
                email: boolean;
                kafka: boolean;
            };
        };
        Key: {
            id: string;
            name: string;
            /** @enum {string} */
            role: "viewer" | "producer" | "scheduler" | "operator" | "admin";
            /** @description The first characters of the key. */
            prefix: string;
            /** Format: date-time */
            createdAt: string;
        };
        NewKey: {
            /** @description What it is for. The role, when absent. */
            name?: string;
            /** @enum {string} */
            role: "viewer" | "producer" | "scheduler" | "operator" | "admin";
            /** @description The caller's own. Only the root key may name another. */
            workspace?: string;
        };
        CreatedKey: {
            id: string;
            name: string;
            /** @enum {string} */
            role: "viewer" | "producer" | "scheduler" | "operator" | "admin";
            /** @description The first characters of the key. */
            prefix: string;
            /** Format: date-time */
            createdAt: string;
            /** @description Shown only now. */
            key: string;
        };
        Secret: {
            name: string;
            /** @enum {string} */
            kind: "value" | "basic" | "oauth2";
            hosts: string[];
            /** Format: date-time */
            savedAt: string;
        };
        /** @description Exactly one of `value`, `basic` and `oauth2`. */
        NewSecret: {
            /** @description Text, for a URL, a header or a body. */
            value?: string;
            /** @description A login by HTTP Basic, for the `auth` of an http action. */
            basic?: {
                username: string;
                password: string;
            };
            /** @description A login by OAuth 2 client credentials, likewise. */
            oauth2?: {
                tokenUrl: string;
                clientId: string;
                clientSecret: string;
                /** @description Several are separated by spaces. */
                scope?: string;
                audience?: string;
            };
            /**
             * @description The only hosts that it, or its token, may be sent to. A value with none can only verify.
             * @default []
             */
            hosts?: string[];
        };
        SigningSecret: {
            /** @description Receivers verify webhooks with it, by the Standard Webhooks scheme. */
            secret: string;
            /**
             * Format: date-time
             * @description Until then, webhooks are signed with the previous one too.
             */
            previousSignsUntil?: string;
        };
        KeyRotation: {
            /** @description How many secrets this request encrypted again. */
            encrypted: number;
            /** @description How many workspaces still need an older key. Send the request again until it is 0. */
            remaining: number;
            /** @description Whether the server has more than one key. */
            hasOlderKeys: boolean;
        };
        AuditEntry: {
            id: string;
            /** Format: date-time */
            at: string;
            /** @description The one that was changed. */
            workspace: string;
            action: string;
            /** @description The key's name. */
            key: string;
            /** @description Tells keys of one name apart. Only the root key has `root`. */
            keyId: string;
            /** @description The name or id of what was changed. */
            target?: string;
            /** @description Of a request for many. */
            filter?: {
                [key: string]: unknown;
            };
            /** @description How many it has changed. */
            count?: number;
            details?: {
                [key: string]: unknown;
            };
        };
        Wait: {
            id: string;
            /** @enum {string} */
            kind: "delay" | "waitFor" | "retry" | "round" | "collect" | "held";
            /**
             * @description What one that is `held` waits behind
             * @enum {string}
             */
            reason?: "throttle" | "endpoint" | "pause" | "lock";
            /** @description The pause that holds it */
            pause?: string;
            run: string;
            workflow: string;
            step: string;
            /** @description The item or the round, in a loop or a repeat */
            index?: number;
            subject: string | null;
            /**
             * Format: date-time
             * @description For one that is `held`: when it became due
             */
            dueAt: string;
        };
        Forecast: {
            waiting: number;
            /** @description Due more than five seconds ago */
            overdue: number;
            /** @description Over 50,000 are held, or have become overdue this hour, and not all of those were counted as such */
            partial: boolean;
            /** @description From the present hour on; overdue and held waits are left out */
            hours: {
                /** Format: date-time */
                at: string;
                count: number;
            }[];
            /** @description With `workflow`: the waits at each step */
            steps?: {
                step: string;
                count: number;
            }[];
        };
        WaitOperated: {
            id: string;
            /** Format: date-time */
            dueAt?: string;
        };
        /** @description A timing, counted from now. It has no tokens. */
        NewTime: {
            /** @description A length of time, such as "7 days", "1h30m", "PT90M" or { amount, unit } */
            for?: (string | number) | {
                amount?: string | number;
                unit?: string;
            };
            /** @description An instant, a date or a phrase such as "next Friday at 1pm" */
            until?: string | number;
            /** @description A signed duration added to the result */
            offset?: (string | number) | {
                amount?: string | number;
                unit?: string;
            };
            /** @description The time of day, on the day that the result falls on */
            at?: string | number;
            window?: {
                /** @description Every day unless given */
                days?: string | string[];
                /** @description When it opens, included */
                from?: string | number;
                /** @description When it closes, excluded */
                to?: string | number;
                /**
                 * @description Which way an instant outside the window goes
                 * @example later
                 */
                move?: string;
            };
            /** @description Adds from nothing to this much, stable for one run and step */
            jitter?: (string | number) | {
                amount?: string | number;
                unit?: string;
            };
            /** @description An IANA name, UTC, or an offset such as +05:30 */
            timezone?: string;
            /** @example dmy */
            dateOrder?: string;
            /** @description A calendar, or the name of one of the workspace */
            calendar?: string | {
                /** @description Monday to Friday unless given */
                workdays?: string | string[];
                /** @description Dates such as 2027-12-24 */
                holidays?: string | string[];
                /** @description The ISO code of a country or a region, such as DE or DE-BY, for its public holidays */
                country?: string;
            };
            /** @description until must be an RFC 3339 instant, offset included */
            strict?: boolean | string;
        };
        WaitFilter: {
            workflow?: string;
            step?: string;
            subject?: string;
            run?: string;
            /** @description Only what this pause holds */
            pause?: string;
            /** Format: date-time */
            dueBefore?: string;
            /** Format: date-time */
            dueAfter?: string;
            /** @description The `next` of the page before. */
            cursor?: string;
            /** @description Must be true to act with no filter */
            all?: boolean;
            /** @description These waits, in place of a filter */
            ids?: string[];
            /**
             * Format: date-time
             * @description Only the waits that there were at this instant, as a dry run gives it. A repeat then changes nothing
             */
            asOf?: string;
            /** @description Only count, and say what would follow */
            dryRun?: boolean;
        };
        WaitsOperated: {
            /** @description How many were changed, or would be */
            count: number;
            /** @description Those that stay as they are, if there are any */
            refused?: components["schemas"]["RefusedWait"][];
            /** @description For a dry run */
            preview?: components["schemas"]["WaitsPreview"];
            /** @description When time ran out: send the same request with this as its `cursor` */
            next: string | null;
        };
        RefusedWait: {
            wait: string;
            code: string;
            message: string;
        };
        WaitsPreview: {
            /**
             * Format: date-time
             * @description Send it with the operation, which then reaches no wait that has begun since
             */
            asOf: string;
            /** @description `effects` and `refused` are of this many: the soonest 1000 at most */
            tried: number;
            /** @description Where they wait */
            steps: {
                workflow: string;
                step: string;
                count: number;
            }[];
            effects: components["schemas"]["WaitEffect"][];
        };
        WaitEffect: {
            workflow: string;
            /** @description The step whose wait is operated on */
            waitAt: string;
            step: string;
            /**
             * @description `starts` at once; `follows` in its turn, inside a block that starts; `waits`; `dropped`: cancelled or skipped; `fails` before it can begin; `expires`: its notAfter or the run's limit comes first
             * @enum {string}
             */
            effect: "starts" | "follows" | "waits" | "dropped" | "fails" | "expires";
            /**
             * Format: date-time
             * @description For `waits` and `expires`: when, at the earliest
             */
            at?: string;
            /** @description For how many waits */
            count: number;
        };
        WaitFilterWithNewTime: {
            workflow?: string;
            step?: string;
            subject?: string;
            run?: string;
            /** @description Only what this pause holds */
            pause?: string;
            /** Format: date-time */
            dueBefore?: string;
            /** Format: date-time */
            dueAfter?: string;
            /** @description The `next` of the page before. */
            cursor?: string;
            /** @description Must be true to act with no filter */
            all?: boolean;
            /** @description These waits, in place of a filter */
            ids?: string[];
            /**
             * Format: date-time
             * @description Only the waits that there were at this instant, as a dry run gives it. A repeat then changes nothing
             */
            asOf?: string;
            /** @description Only count, and say what would follow */
            dryRun?: boolean;
            /** @description A length of time, such as "7 days", "1h30m", "PT90M" or { amount, unit } */
            for?: (string | number) | {
                amount?: string | number;
                unit?: string;
            };
            /** @description An instant, a date or a phrase such as "next Friday at 1pm" */
            until?: string | number;
            /** @description A signed duration added to the result */
            offset?: (string | number) | {
                amount?: string | number;
                unit?: string;
            };
            /** @description The time of day, on the day that the result falls on */
            at?: string | number;
            window?: {
                /** @description Every day unless given */
                days?: string | string[];
                /** @description When it opens, included */
                from?: string | number;
                /** @description When it closes, excluded */
                to?: string | number;
                /**
                 * @description Which way an instant outside the window goes
                 * @example later
                 */
                move?: string;
            };
            /** @description Adds from nothing to this much, stable for one run and step */
            jitter?: (string | number) | {
                amount?: string | number;
                unit?: string;
            };
            /** @description An IANA name, UTC, or an offset such as +05:30 */
            timezone?: string;
            /** @example dmy */
            dateOrder?: string;
            /** @description A calendar, or the name of one of the workspace */
            calendar?: string | {
                /** @description Monday to Friday unless given */
                workdays?: string | string[];
                /** @description Dates such as 2027-12-24 */
                holidays?: string | string[];
                /** @description The ISO code of a country or a region, such as DE or DE-BY, for its public holidays */
                country?: string;
            };
            /** @description until must be an RFC 3339 instant, offset included */
            strict?: boolean | string;
        };
        Pause: {
            id: string;
            workflow?: string;
            step?: string;
            /** @description As it was understood */
            endpoint?: string;
            /** @enum {boolean} */
            all?: true;
            /**
             * Format: date-time
             * @description When it ends, or ended
             */
            until?: string;
            /**
             * @description `releasing`: it has ended, and not all has gone yet
             * @enum {string}
             */
            status: "paused" | "releasing" | "ended";
            reason?: string;
            /** Format: date-time */
            createdAt: string;
            perSecond?: number;
            /** @description How many actions it holds. /v1/waits?pause= lists them */
            held: number;
            /**
             * Format: date-time
             * @description When the first of them fell due
             */
            oldestDueAt?: string;
        };
        NewPause: {
            /** @description `$later` stands for the calls of /v1/later */
            workflow?: string;
            /** @description With `workflow`: an action, or a block or loop with all in it */
            step?: string;
            /** @description A URL, which stands for its host and port; a host, with or without a port; `mail server`; or `topic NAME` */
            endpoint?: string;
            /** @description The whole workspace */
            all?: boolean;
            /** @description When it ends by itself: a time as in a timing's `until`, or a duration */
            until?: string | number;
            /** @description The rate at which what it held goes when it ends */
            perSecond?: number;
            reason?: string;
            /** @description Only say what it may come to hold */
            dryRun?: boolean;
        };
        PausePreview: {
            /** @enum {boolean} */
            dryRun: true;
            workflow?: string;
            step?: string;
            /** @description As it was understood */
            endpoint?: string;
            /** @enum {boolean} */
            all?: true;
            /**
             * Format: date-time
             * @description When it ends, or ended
             */
            until?: string;
            count: number;
            examples: components["schemas"]["Wait"][];
        };
        SubjectAttributes: {
            [key: string]: unknown;
        };
        Erasure: {
            /** @enum {string} */
            status: "erasing" | "done";
            /**
             * Format: date-time
             * @description What came for the subject up to this instant is erased.
             */
            through: string;
            /** Format: date-time */
            doneAt: string | null;
            removed: {
                runs: number;
                events: number;
                deadLetters: number;
            };
            /** @description What may hold the subject's data and is not its own: up to 100 of each, for you to look at and delete. */
            kept: {
                /** @description Runs of others that one of the subject's events started or woke. */
                runs: string[];
                /** @description Those that mention its id, and may be about another. */
                deadLetters: string[];
            };
        };
        ErasurePreview: {
            /** @enum {boolean} */
            dryRun: true;
            /** @description Of its runs, ended or not. */
            count: number;
            examples: {
                run: string;
                workflow: string;
                status: string;
            }[];
        };
        /** @description One action and its time. All text is sent as it stands: there are no tokens. */
        LaterCall: {
            /** @description When to act: a timing, or just a duration */
            delay?: string | {
                /** @description A length of time, such as "7 days", "1h30m", "PT90M" or { amount, unit } */
                for?: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
                /** @description An instant, a date or a phrase such as "next Friday at 1pm" */
                until?: string | number;
                /**
                 * @description Counts from the run's start, or from when the step became ready
                 * @enum {string}
                 */
                from?: "run" | "step";
                /** @description A signed duration added to the result */
                offset?: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
                /** @description The time of day, on the day that the result falls on */
                at?: string | number;
                window?: {
                    /** @description Every day unless given */
                    days?: string | string[];
                    /** @description When it opens, included */
                    from?: string | number;
                    /** @description When it closes, excluded */
                    to?: string | number;
                    /**
                     * @description Which way an instant outside the window goes
                     * @example later
                     */
                    move?: string;
                };
                /** @description Adds from nothing to this much, stable for one run and step */
                jitter?: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
                /** @description An IANA name, UTC, or an offset such as +05:30 */
                timezone?: string;
                /** @example run */
                ifPast?: string;
                /** @example dmy */
                dateOrder?: string;
                /** @description A calendar, or the name of one of the workspace */
                calendar?: string | {
                    /** @description Monday to Friday unless given */
                    workdays?: string | string[];
                    /** @description Dates such as 2027-12-24 */
                    holidays?: string | string[];
                    /** @description The ISO code of a country or a region, such as DE or DE-BY, for its public holidays */
                    country?: string;
                };
                /** @description until must be an RFC 3339 instant, offset included */
                strict?: boolean | string;
                /** @description Counts a "for" from the last slot of a queue: its name, or true for one of this step alone */
                queue?: string | boolean;
            };
            /** @description In place of `delay`: act at each of its ticks */
            schedule?: {
                /**
                 * @description hour, day, weekday, week or month, or a duration such as "90 minutes", counted from starts
                 * @example hour
                 */
                every?: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
                /** @description Five fields, such as "30 9 * * 1-5" */
                cron?: string;
                /** @description The time of day; for every hour the minute, as ":30" */
                at?: string | number;
                /** @description For every week a day or a list; for every month 1 to 31, or last */
                on?: (string | number) | (string | number)[];
                timezone?: string;
                /** @enum {string} */
                missed?: "skip" | "latest";
                /** @description How late a tick may still start; 1 hour unless given */
                grace?: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
                dst?: {
                    /** @enum {string} */
                    skipped?: "skip" | "shift";
                    /** @enum {string} */
                    repeated?: "twice" | "once";
                };
                /** @description An RFC 5545 rule, such as "FREQ=MONTHLY;BYDAY=-1FR", which begins at starts */
                rrule?: string;
                /** @description No tick is before this date or instant */
                starts?: string | number;
                /** @description No tick is after this instant, or after the whole of this date */
                ends?: string | number;
                /** @description A calendar, or the name of one of the workspace */
                calendar?: string | {
                    /** @description Monday to Friday unless given */
                    workdays?: string | string[];
                    /** @description Dates such as 2027-12-24 */
                    holidays?: string | string[];
                    /** @description The ISO code of a country or a region, such as DE or DE-BY, for its public holidays */
                    country?: string;
                };
                /**
                 * @description What a tick does on a day that is not worked
                 * @example skip
                 */
                dayOff?: string;
            };
            http?: {
                /** @description An http or https URL. What tokens give is percent-encoded */
                url: string | {
                    /** @description The name of a stored secret */
                    secret: string;
                };
                /**
                 * @description POST unless given
                 * @example GET
                 */
                method?: string;
                headers?: {
                    [key: string]: string | {
                        /** @description The name of a stored secret */
                        secret: string;
                    };
                };
                /** @description Sent as JSON. A value that is exactly one token keeps its type, and { secret: NAME } is filled in */
                body?: unknown;
                /** @description Sent as application/x-www-form-urlencoded, in place of a body */
                form?: {
                    [key: string]: string | {
                        /** @description The name of a stored secret */
                        secret: string;
                    } | (string | {
                        /** @description The name of a stored secret */
                        secret: string;
                    })[];
                };
                /** @description For each attempt: 30 seconds unless given, 5 minutes at most */
                timeout?: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
                /** @description Statuses that succeed besides 2xx */
                accept?: number | number[];
                /** @description A basic or oauth2 secret, which gives the Authorization header */
                auth?: {
                    /** @description The name of a stored secret */
                    secret: string;
                };
            };
            /** @description Sends a mail by SMTP */
            email?: {
                /** @description An address or a list. A token gives one address */
                to: string | string[];
                cc?: string | string[];
                replyTo?: string;
                /** @description One of the senders that the workspace is allowed */
                from?: string;
                subject: string;
                /** @description The plain text of the mail */
                text?: string;
                /** @description The HTML of the mail. What tokens give is escaped */
                html?: string;
                headers?: {
                    [key: string]: string;
                };
            };
            /** @description Publishes a record to Kafka */
            kafka?: {
                /** @description One of the topics that the workspace is allowed */
                topic: string;
                key?: string;
                /** @description Text is sent as it is, anything else as JSON */
                value: unknown;
                headers?: {
                    [key: string]: string;
                };
            };
            /** @description How often a failed action is tried; by default 8 attempts over about a day */
            retry?: {
                /** @description How many in all, the first included; 8 unless given */
                attempts?: number;
                /** @description The wait after the first attempt */
                backoff?: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
                /** @description How much longer each further wait is */
                factor?: number;
                /** @description Spreads the waits; on unless false */
                jitter?: boolean;
                /** @description HTTP statuses to retry besides the usual */
                on?: number | number[];
            };
            throttle?: {
                /** @description Shared in the workspace */
                key: string;
                limit: number;
                /** @description A length of time, such as "7 days", "1h30m", "PT90M" or { amount, unit } */
                per: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
            };
        };
        ScheduledCall: {
            key: string;
            run: string;
            /** Format: date-time */
            dueAt: string;
            /** @enum {string} */
            status: "running" | "waiting" | "completed" | "completed_with_errors" | "cancelled" | "timed_out";
        };
        LiveSchedule: {
            workflow: string;
            description: string;
            timezone: string;
            /** @enum {string} */
            missed: "skip" | "latest";
            graceMs: number;
            /** @enum {string} */
            overlap: "allow" | "skip" | "replace";
            /**
             * Format: date-time
             * @description Absent once the schedule has ended
             */
            nextAt?: string;
            /**
             * Format: date-time
             * @description The last tick that started a run
             */
            lastAt?: string;
            /** @description The latest ticks that made no run, newest first */
            dropped: {
                /** Format: date-time */
                at: string;
                /** @enum {string} */
                reason: "missed" | "overlap" | "cancelled";
                /**
                 * Format: date-time
                 * @description Every further tick before this instant was dropped too
                 */
                until?: string;
            }[];
        };
        Queue: {
            /** @enum {string} */
            kind: "queue" | "lock";
            /** @description A step's own queue is named workflow/step */
            name: string;
            shared: boolean;
            /** @description The waits in a queue; for a lock, its holder and those behind it */
            depth: number;
            /** Format: date-time */
            lastSlot?: string;
            /** @description Next to leave the queue, or holding the lock */
            first?: {
                run: string;
                step: string;
            };
        };
        QueueReset: {
            /** @description As it is listed: a step's own queue is workflow/step */
            name: string;
            /** @description Only needed where a shared queue has the name of a step's */
            shared?: boolean;
        };
        Scenario: {
            workspace?: {
                timezone?: string;
                /** @enum {string} */
                dateOrder?: "dmy" | "mdy";
                synonyms?: {
                    [key: string]: string;
                };
                calendars?: {
                    [key: string]: {
                        /** @description Monday to Friday unless given */
                        workdays?: string | string[];
                        /** @description Dates such as 2027-12-24 */
                        holidays?: string | string[];
                        /** @description The ISO code of a country or a region, such as DE or DE-BY, for its public holidays */
                        country?: string;
                    };
                };
                vars?: Record<string, unknown>;
            };
            workflows: Record<string, unknown>[];
            /** Format: date-time */
            start: string;
            /**
             * Format: date-time
             * @description Included
             */
            end: string;
            /** @description By step id, across runs: a list, and then 200; or one, for every attempt */
            responses?: {
                [key: string]: (number | {
                    /** @default 200 */
                    status?: number;
                    headers?: {
                        [key: string]: string | number;
                    };
                    body?: unknown;
                })[] | (number | {
                    /** @default 200 */
                    status?: number;
                    headers?: {
                        [key: string]: string | number;
                    };
                    body?: unknown;
                });
            };
            /**
             * @description Gives every wait that end of its timing's `jitter`
             * @enum {string}
             */
            jitter?: "least" | "most";
            timeline?: {
                /** @description Replaces the attributes */
                subject?: {
                    id: string | number | unknown;
                    attributes: Record<string, unknown>;
                };
                event?: {
                    type: string;
                    id?: string | number | unknown;
                    source?: string;
                    subject?: string | number | unknown;
                    time?: string;
                    data?: unknown;
                };
                cancel?: {
                    workflow: string;
                    /** @description Without it: the workflow's schedule, or if it has none, all its waits */
                    step?: string;
                    subject?: string | number | unknown;
                };
                runNow?: {
                    workflow: string;
                    /** @description Without it: the workflow's schedule, or if it has none, all its waits */
                    step?: string;
                    subject?: string | number | unknown;
                };
                reschedule?: {
                    workflow: string;
                    /** @description Without it: the workflow's schedule, or if it has none, all its waits */
                    step?: string;
                    subject?: string | number | unknown;
                    until: string | number;
                };
                disable?: {
                    workflow: string;
                    step?: string;
                };
                enable?: {
                    workflow: string;
                    step?: string;
                };
                delete?: {
                    workflow: string;
                } | {
                    subject: string | number | unknown;
                };
                /** @description A workflow */
                publish?: Record<string, unknown>;
                pause?: {
                    /** @description `$later` stands for the calls of /v1/later */
                    workflow?: string;
                    /** @description With `workflow`: an action, or a block or loop with all in it */
                    step?: string;
                    /** @description A URL, which stands for its host and port; a host, with or without a port; `mail server`; or `topic NAME` */
                    endpoint?: string;
                    /** @description The whole workspace */
                    all?: boolean;
                    /** @description When it ends by itself: a time as in a timing's `until`, or a duration */
                    until?: string | number;
                    /** @description The rate at which what it held goes when it ends */
                    perSecond?: number;
                    reason?: string;
                };
                /** @description Ends the pauses that have this very scope */
                unpause?: {
                    /** @description `$later` stands for the calls of /v1/later */
                    workflow?: string;
                    /** @description With `workflow`: an action, or a block or loop with all in it */
                    step?: string;
                    /** @description A URL, which stands for its host and port; a host, with or without a port; `mail server`; or `topic NAME` */
                    endpoint?: string;
                    /** @description The whole workspace */
                    all?: boolean;
                    /** @description The rate at which what it held goes when it ends */
                    perSecond?: number;
                };
                /** @description Moves unfinished runs to another version */
                migrate?: {
                    workflow: string;
                    /** @description By default the newest */
                    to?: number;
                    from?: number;
                    subject?: string | number | unknown;
                    retime?: boolean;
                };
                /** @description Resumes the runs that ended with errors */
                resume?: {
                    workflow: string;
                    subject?: string | number | unknown;
                    to?: number | "newest";
                };
                /** @description A duration in which events are accepted and nothing is processed */
                outage?: string;
                /** Format: date-time */
                at: string;
                /** @description Beside `event`: test runs, with `send` */
                test?: boolean;
            }[];
            expect?: {
                /** @description Every attempt, one for one. Keys that are left out may be anything, except inside a `body` */
                actions?: {
                    /** Format: date-time */
                    at?: string;
                    workflow?: string;
                    step?: string;
                    subject?: string | number | unknown;
                    request?: unknown;
                }[];
                /** @description Every run, oldest first */
                runs?: {
                    workflow?: string;
                    subject?: string | number | unknown;
                    /** @enum {string} */
                    status?: "running" | "waiting" | "completed" | "completed_with_errors" | "cancelled" | "timed_out";
                    /** @description By `id` or `id#index`: a status, then any note codes */
                    steps?: {
                        [key: string]: string;
                    };
                }[];
            };
        };
        Simulation: {
            actions: {
                /** Format: date-time */
                at: string;
                workflow: string;
                step: string;
                index?: number;
                run: string;
                subject?: string;
                attempt: number;
                kind: string;
                request: unknown;
                /** @description The scripted answer */
                status?: number;
            }[];
            runs: {
                id: string;
                workflow: string;
                version: number;
                /** @enum {string} */
                status: "running" | "waiting" | "completed" | "completed_with_errors" | "cancelled" | "timed_out";
                subject?: string;
                /** Format: date-time */
                startedAt: string;
                /** Format: date-time */
                endedAt: string | null;
                notes: {
                    code: string;
                    message: string;
                }[];
                steps: {
                    id: string;
                    index?: number;
                    parent?: string;
                    sentence: string;
                    /** @enum {string} */
                    status: "pending" | "delayed" | "in_progress" | "completed" | "completed_with_errors" | "skipped" | "failed" | "cancelled";
                    /** Format: date-time */
                    dueAt?: string;
                    /**
                     * Format: date-time
                     * @description When its body began, after its wait and its lock
                     */
                    startedAt?: string;
                    /** Format: date-time */
                    endedAt?: string;
                    explanation?: string[];
                    notes: {
                        code: string;
                        message: string;
                    }[];
                }[];
            }[];
            /** @description How the result differs from `expect` */
            differences?: string[];
        };
        ResolveRequest: {
            timing: {
                /** @description A length of time, such as "7 days", "1h30m", "PT90M" or { amount, unit } */
                for?: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
                /** @description An instant, a date or a phrase such as "next Friday at 1pm" */
                until?: string | number;
                /**
                 * @description What the wait counts from
                 * @example run
                 */
                from?: string;
                /** @description A signed duration added to the result */
                offset?: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
                /** @description The time of day, on the day that the result falls on */
                at?: string | number;
                window?: {
                    /** @description Every day unless given */
                    days?: string | string[];
                    /** @description When it opens, included */
                    from?: string | number;
                    /** @description When it closes, excluded */
                    to?: string | number;
                    /**
                     * @description Which way an instant outside the window goes
                     * @example later
                     */
                    move?: string;
                };
                /** @description Adds from nothing to this much, stable for one run and step */
                jitter?: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
                /** @description An IANA name, UTC, or an offset such as +05:30 */
                timezone?: string;
                /** @example run */
                ifPast?: string;
                /** @example dmy */
                dateOrder?: string;
                /** @description A calendar, or the name of one of the workspace */
                calendar?: string | {
                    /** @description Monday to Friday unless given */
                    workdays?: string | string[];
                    /** @description Dates such as 2027-12-24 */
                    holidays?: string | string[];
                    /** @description The ISO code of a country or a region, such as DE or DE-BY, for its public holidays */
                    country?: string;
                };
                /** @description until must be an RFC 3339 instant, offset included */
                strict?: boolean | string;
                /** @description Count from the last slot of the named queue, or with true of the step’s own */
                queue?: string | boolean;
            };
            /** Format: date-time */
            now?: string;
            /** @description Each key given replaces the workspace's own, for this request alone. */
            workspace?: {
                timezone?: string;
                /** @enum {string} */
                dateOrder?: "dmy" | "mdy";
                synonyms?: {
                    [key: string]: string;
                };
                calendars?: {
                    [key: string]: {
                        /** @description Monday to Friday unless given */
                        workdays?: string | string[];
                        /** @description Dates such as 2027-12-24 */
                        holidays?: string | string[];
                        /** @description The ISO code of a country or a region, such as DE or DE-BY, for its public holidays */
                        country?: string;
                    };
                };
                /** @description Ignored: a preview renders no tokens. */
                vars?: {
                    [key: string]: unknown;
                };
            };
        };
        Resolution: {
            /**
             * Format: date-time
             * @description The instant worked out, even when it is past. If a shut window would hold it, the opening.
             */
            at: string;
            /** @description Whether `ifPast: skip` would skip the step. */
            skip: boolean;
            explanation: string[];
            notes: {
                code: string;
                message: string;
            }[];
        };
        OccurrencesRequest: {
            schedule: {
                /**
                 * @description hour, day, weekday, week or month, or a duration such as "90 minutes", counted from starts
                 * @example hour
                 */
                every?: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
                /** @description Five fields, such as "30 9 * * 1-5" */
                cron?: string;
                /** @description The time of day; for every hour the minute, as ":30" */
                at?: string | number;
                /** @description For every week a day or a list; for every month 1 to 31, or last */
                on?: (string | number) | (string | number)[];
                timezone?: string;
                /** @enum {string} */
                missed?: "skip" | "latest";
                /** @description How late a tick may still start; 1 hour unless given */
                grace?: (string | number) | {
                    amount?: string | number;
                    unit?: string;
                };
                dst?: {
                    /** @enum {string} */
                    skipped?: "skip" | "shift";
                    /** @enum {string} */
                    repeated?: "twice" | "once";
                };
                /** @description An RFC 5545 rule, such as "FREQ=MONTHLY;BYDAY=-1FR", which begins at starts */
                rrule?: string;
                /** @description No tick is before this date or instant */
                starts?: string | number;
                /** @description No tick is after this instant, or after the whole of this date */
                ends?: string | number;
                /** @description A calendar, or the name of one of the workspace */
                calendar?: string | {
                    /** @description Monday to Friday unless given */
                    workdays?: string | string[];
                    /** @description Dates such as 2027-12-24 */
                    holidays?: string | string[];
                    /** @description The ISO code of a country or a region, such as DE or DE-BY, for its public holidays */
                    country?: string;
                };
                /**
                 * @description What a tick does on a day that is not worked
                 * @example skip
                 */
                dayOff?: string;
            };
            /** Format: date-time */
            after?: string;
            /** @default 5 */
            count?: number;
            /** @description Each key given replaces the workspace's own, for this request alone. */
            workspace?: {
                timezone?: string;
                /** @enum {string} */
                dateOrder?: "dmy" | "mdy";
                synonyms?: {
                    [key: string]: string;
                };
                calendars?: {
                    [key: string]: {
                        /** @description Monday to Friday unless given */
                        workdays?: string | string[];
                        /** @description Dates such as 2027-12-24 */
                        holidays?: string | string[];
                        /** @description The ISO code of a country or a region, such as DE or DE-BY, for its public holidays */
                        country?: string;
                    };
                };
                /** @description Ignored: a preview renders no tokens. */
                vars?: {
                    [key: string]: unknown;
                };
            };
        };
        Occurrences: {
            description: string;
            timezone: string;
            /** @description What holds for this schedule where its `dst` says nothing. */
            defaultDst: {
                /** @enum {string} */
                skipped: "skip" | "shift";
                /** @enum {string} */
                repeated: "twice" | "once";
            };
            occurrences: {
                /** Format: date-time */
                at: string;
                /** @description What the zone's clock shows, such as Sunday 2027-03-14 03:30. */
                local: string;
                /** @enum {string} */
                clockChange?: "repeated" | "shifted";
                /** @description The day off that `dayOff` moved it from, such as Saturday 2027-09-25. */
                movedFrom?: string;
            }[];
            /** @description What clock changes take away, up to the last occurrence listed. */
            dropped: {
                /** Format: date-time */
                at: string;
                /** @description What the zone's clock shows, such as Sunday 2027-03-14 03:30. */
                local: string;
                /** @enum {string} */
                reason: "skipped" | "repeated";
                message: string;
            }[];
        };
        Zone: {
            /** @description Its IANA name, UTC, or an offset. */
            name: string;
            /** @description How far its clock is ahead of UTC, from 1970 to 2100. */
            periods: {
                /** Format: date-time */
                from: string;
                /** Format: date-time */
                to: string;
                offsetMs: number;
                abbreviation: string;
            }[];
        };
        Zones: {
            /** @description Twenty at most, the likeliest first. */
            zones: {
                name: string;
                /** @description How far its clock is ahead of UTC now. */
                offsetMs: number;
            }[];
        };
        EventLogPage: {
            items: components["schemas"]["LoggedEvent"][];
            /** @description The cursor of the next page; null on the last one. */
            next: string | null;
        };
        LoggedEvent: {
            event: components["schemas"]["LoggedEventBody"];
            /** Format: date-time */
            acceptedAt: string;
            effects: components["schemas"]["EventEffect"][];
            /** @description Only in the tail: the event has come before, and these are further effects. */
            later?: boolean;
        };
        LoggedEventBody: {
            id: string;
            source: string;
            type: string;
            subject?: string;
            time: string;
            /** @description Absent from a duplicate, and wherever else it is not kept. */
            data?: unknown;
            extensions?: {
                [key: string]: string | number | boolean;
            };
        };
        EventEffect: {
            workflow?: string;
            run?: string;
            /** @enum {string} */
            code: "started" | "joined" | "cancelled" | "woke" | "moved" | "failed" | "condition_unmet" | "incomplete" | "not_live" | "overlap" | "duplicate" | "no_match" | "no_workflow";
            detail: string;
            /** @description It stands for this many effects of its code and workflow, beyond the 20 that are listed. */
            more?: number;
        };
        EventLogTail: {
            items: components["schemas"]["LoggedEvent"][];
            /** @description Ask again with this, for what has been recorded since. */
            cursor: string;
            /** @description More is waiting already. */
            more: boolean;
        };
        UnroutedEvents: {
            /** @description The commonest first. */
            items: {
                type: string;
                count: number;
                /** Format: date-time */
                lastAt: string;
            }[];
            /** @description How many were of types beyond the 500 that are counted by name. */
            others: number;
            /**
             * Format: date-time
             * @description From this instant on, the log has all such events whole. Null if none has had to make room.
             */
            completeFrom: string | null;
        };
        SourceDelivery: {
            id: string;
            source: string;
            /** Format: date-time */
            at: string;
            /**
             * @description `failed`: it, or some of its items, became a dead letter. `refused`: it was not signed as it must be.
             * @enum {string}
             */
            outcome: "mapped" | "passed_over" | "failed" | "challenge" | "refused";
            reason?: string;
            /** @description How many events it made. */
            count: number;
            /** @description The first 5 of them. */
            events: {
                id: string;
                type: string;
                subject?: string;
            }[];
            /** @description Decoded and masked, as POST /v1/sources/{name}/test takes it. Absent if it was refused or too large. */
            sample?: {
                body: unknown;
                key?: unknown;
                headers: {
                    [key: string]: string;
                };
                query?: {
                    [key: string]: string | string[];
                };
                /** Format: date-time */
                timestamp?: string;
            };
        };
        RunPage: {
            items: components["schemas"]["Run"][];
            /** @description The cursor of the next page; null on the last one. */
            next: string | null;
        };
        Run: {
            id: string;
            workflow: string;
            /** @description 0 for a test of a draft, a /v1/later call or a replay. */
            version: number;
            /** @enum {string} */
            status: "running" | "waiting" | "completed" | "completed_with_errors" | "cancelled" | "timed_out";
            subject?: string;
            eventId: string;
            eventType: string;
            /** @description The workflow's zone. */
            timezone: string;
            test?: boolean;
            /** Format: date-time */
            startedAt: string;
            /** Format: date-time */
            endedAt: string | null;
            notes: {
                code: string;
                message: string;
            }[];
            /** @description Flat, in document order, with one entry for each loop item. */
            steps: components["schemas"]["RunStep"][];
            /** @description When there are more steps: the `cursor` for GET /v1/runs/{id}. */
            nextSteps: string | null;
        };
        RunStep: {
            id: string;
            /** @description Unique in the run: the id, then `.index` for each loop around the step. */
            key: string;
            /** @description The item's index in the innermost loop. */
            index?: number;
            /** @description The item's index in each loop, outermost first. */
            indexes?: number[];
            /** @description The id of the block that holds the step. */
            parent?: string;
            /** @enum {string} */
            kind: "http" | "email" | "kafka" | "emit" | "set" | "log" | "redirect" | "block" | "later" | "loop" | "stop" | "waitFor" | "repeat" | "delay" | "collect";
            sentence: string;
            /** @enum {string} */
            status: "pending" | "delayed" | "in_progress" | "completed" | "completed_with_errors" | "skipped" | "failed" | "cancelled";
            notes: {
                code: string;
                message: string;
            }[];
            /** @description While delayed: the id to use with /v1/waits. */
            wait?: string;
            /** Format: date-time */
            dueAt?: string;
            explanation?: string[];
            latenessMs?: number;
            /** Format: date-time */
            startedAt?: string;
            /** Format: date-time */
            endedAt?: string;
        };
        RunDetail: {
            id: string;
            workflow: string;
            /** @description 0 for a test of a draft, a /v1/later call or a replay. */
            version: number;
            /** @enum {string} */
            status: "running" | "waiting" | "completed" | "completed_with_errors" | "cancelled" | "timed_out";
            subject?: string;
            eventId: string;
            eventType: string;
            /** @description The workflow's zone. */
            timezone: string;
            test?: boolean;
            /** Format: date-time */
            startedAt: string;
            /** Format: date-time */
            endedAt: string | null;
            notes: {
                code: string;
                message: string;
            }[];
            steps: components["schemas"]["RunStepDetail"][];
            /** @description When there are more steps: the `cursor` for GET /v1/runs/{id}. */
            nextSteps: string | null;
            event?: components["schemas"]["RunEvent"];
        };
        RunStepDetail: {
            id: string;
            /** @description Unique in the run: the id, then `.index` for each loop around the step. */
            key: string;
            /** @description The item's index in the innermost loop. */
            index?: number;
            /** @description The item's index in each loop, outermost first. */
            indexes?: number[];
            /** @description The id of the block that holds the step. */
            parent?: string;
            /** @enum {string} */
            kind: "http" | "email" | "kafka" | "emit" | "set" | "log" | "redirect" | "block" | "later" | "loop" | "stop" | "waitFor" | "repeat" | "delay" | "collect";
            sentence: string;
            /** @enum {string} */
            status: "pending" | "delayed" | "in_progress" | "completed" | "completed_with_errors" | "skipped" | "failed" | "cancelled";
            notes: {
                code: string;
                message: string;
            }[];
            /** @description While delayed: the id to use with /v1/waits. */
            wait?: string;
            /** Format: date-time */
            dueAt?: string;
            explanation?: string[];
            latenessMs?: number;
            /** Format: date-time */
            startedAt?: string;
            /** Format: date-time */
            endedAt?: string;
            /** @description For an action: the id to use with /v1/actions. */
            action?: string;
            attempts: components["schemas"]["Attempt"][];
            /** @description A failed http, email or kafka action whose request is stored. */
            replayable: boolean;
            /** @description The run of its latest replay. */
            replayedAs?: string;
            /** @description How the action of that run stands, while the log has it. */
            replay?: {
                /** @enum {string} */
                status: "pending" | "delayed" | "in_progress" | "completed" | "completed_with_errors" | "skipped" | "failed" | "cancelled";
                notes: {
                    code: string;
                    message: string;
                }[];
            };
        };
        Attempt: {
            number: number;
            /** @description The same for every attempt and replay of one action. */
            webhookId: string;
            /** Format: date-time */
            beganAt: string;
            /** Format: date-time */
            endedAt: string;
            request: components["schemas"]["AttemptRequest"];
            answer: components["schemas"]["AttemptAnswer"];
        };
        /** @description An action with every token filled in. Secrets show only by name, and credentials as ***. */
        AttemptRequest: {
            /** @enum {string} */
            kind: "http";
            url: string | {
                secret: string;
            };
            method: string;
            headers: {
                [key: string]: string | {
                    secret: string;
                };
            };
            auth?: {
                secret: string;
            };
            /** @description The JSON value, digit for digit, when the text is JSON; otherwise the text. */
            body?: unknown;
        } | {
            /** @enum {string} */
            kind: "email";
            to: string[];
            cc: string[];
            replyTo?: string;
            from?: string;
            subject: string;
            text?: string;
            html?: string;
            headers: {
                [key: string]: string;
            };
        } | {
            /** @enum {string} */
            kind: "kafka";
            topic: string;
            key?: string;
            value: string;
            headers: {
                [key: string]: string;
            };
        } | {
            /** @enum {string} */
            kind: "emit";
            type: string;
            subject?: string;
            data: unknown;
        } | {
            /** @enum {string} */
            kind: "set";
            attributes: unknown;
        } | {
            /** @enum {string} */
            kind: "log";
            text: string;
        } | {
            /** @enum {string} */
            kind: "redirect";
            url: string;
        };
        AttemptAnswer: {
            /** @enum {string} */
            kind: "answered";
            status: number;
            headers: {
                [key: string]: string;
            };
            /** @description The JSON value, digit for digit, when the text is JSON; otherwise the text. */
            body: unknown;
            cut?: boolean;
        } | {
            /** @enum {string} */
            kind: "done";
            output?: unknown;
        } | {
            /** @enum {string} */
            kind: "error";
            code: string;
            message: string;
            retryable: boolean;
        } | {
            /** @enum {string} */
            kind: "withheld";
            code: string;
        } | {
            /** @enum {string} */
            kind: "rendered";
        };
        RunEvent: {
            id: string;
            source: string;
            type: string;
            subject?: string;
            time: string;
            data: unknown;
            extensions?: {
                [key: string]: string | number | boolean;
            };
        };
        LogCleared: {
            /** @description The runs are cancelled, and some are still being removed from the log. */
            removing: boolean;
            /** @description For a dry run: the runs that would be deleted. */
            preview?: {
                /** Format: date-time */
                asOf: string;
                ended: number;
                unfinished: number;
            };
        };
        RunResume: {
            /** @description Also move to this version, and render the failed requests anew. */
            to?: number | "newest";
            /** @description Only answer what would happen. */
            dryRun?: boolean;
        };
        RunsResume: {
            workflow?: string;
            subject?: string;
            /** @description The id of the event that started the run. */
            event?: string;
            /**
             * Format: date-time
             * @description Only runs that started at this instant or later.
             */
            from?: string;
            /** @description Also move to this version, and render the failed requests anew. */
            to?: number | "newest";
            /** @description Only answer what would happen. */
            dryRun?: boolean;
            /**
             * Format: date-time
             * @description Only the runs that had started by then, or in a resume had ended.
             */
            asOf?: string;
            /** @description The `next` of the answer before. */
            cursor?: string;
            /**
             * Format: date-time
             * @description Only runs that started before this instant.
             */
            before?: string;
            /** @description Must be true to resume with no filter. */
            all?: boolean;
        };
        ActionPage: {
            items: components["schemas"]["Action"][];
            /** @description The cursor of the next page; null on the last one. */
            next: string | null;
        };
        Action: {
            /** @description The run's id and the step's key. */
            id: string;
            /** @description Unique in the run: the id, then `.index` for each loop around the step. */
            key: string;
            /** @description The item's index in the innermost loop. */
            index?: number;
            /** @description The item's index in each loop, outermost first. */
            indexes?: number[];
            /** @description The id of the block that holds the step. */
            parent?: string;
            /** @enum {string} */
            kind: "http" | "email" | "kafka" | "emit" | "set" | "log" | "redirect" | "block" | "later" | "loop" | "stop" | "waitFor" | "repeat" | "delay" | "collect";
            sentence: string;
            /** @enum {string} */
            status: "pending" | "delayed" | "in_progress" | "completed" | "completed_with_errors" | "skipped" | "failed" | "cancelled";
            notes: {
                code: string;
                message: string;
            }[];
            /** @description While delayed: the id to use with /v1/waits. */
            wait?: string;
            /** Format: date-time */
            dueAt?: string;
            explanation?: string[];
            latenessMs?: number;
            /** Format: date-time */
            startedAt?: string;
            /** Format: date-time */
            endedAt?: string;
            step: string;
            run: string;
            workflow: string;
            subject?: string;
            timezone: string;
            test?: boolean;
            /** @description Of the event that started its run. */
            eventId: string;
            eventType: string;
            /** Format: date-time */
            runStartedAt: string;
            attemptCount: number;
            /** @description A failed http, email or kafka action whose request is stored. */
            replayable: boolean;
            /** @description The run of its latest replay. */
            replayedAs?: string;
            /** @description How the action of that run stands, while the log has it. */
            replay?: {
                /** @enum {string} */
                status: "pending" | "delayed" | "in_progress" | "completed" | "completed_with_errors" | "skipped" | "failed" | "cancelled";
                notes: {
                    code: string;
                    message: string;
                }[];
            };
        };
        ActionDetail: {
            /** @description The run's id and the step's key. */
            id: string;
            /** @description Unique in the run: the id, then `.index` for each loop around the step. */
            key: string;
            /** @description The item's index in the innermost loop. */
            index?: number;
            /** @description The item's index in each loop, outermost first. */
            indexes?: number[];
            /** @description The id of the block that holds the step. */
            parent?: string;
            /** @enum {string} */
            kind: "http" | "email" | "kafka" | "emit" | "set" | "log" | "redirect" | "block" | "later" | "loop" | "stop" | "waitFor" | "repeat" | "delay" | "collect";
            sentence: string;
            /** @enum {string} */
            status: "pending" | "delayed" | "in_progress" | "completed" | "completed_with_errors" | "skipped" | "failed" | "cancelled";
            notes: {
                code: string;
                message: string;
            }[];
            /** @description While delayed: the id to use with /v1/waits. */
            wait?: string;
            /** Format: date-time */
            dueAt?: string;
            explanation?: string[];
            latenessMs?: number;
            /** Format: date-time */
            startedAt?: string;
            /** Format: date-time */
            endedAt?: string;
            step: string;
            run: string;
            workflow: string;
            subject?: string;
            timezone: string;
            test?: boolean;
            /** @description Of the event that started its run. */
            eventId: string;
            eventType: string;
            /** Format: date-time */
            runStartedAt: string;
            attemptCount: number;
            /** @description A failed http, email or kafka action whose request is stored. */
            replayable: boolean;
            /** @description The run of its latest replay. */
            replayedAs?: string;
            /** @description How the action of that run stands, while the log has it. */
            replay?: {
                /** @enum {string} */
                status: "pending" | "delayed" | "in_progress" | "completed" | "completed_with_errors" | "skipped" | "failed" | "cancelled";
                notes: {
                    code: string;
                    message: string;
                }[];
            };
            attempts: components["schemas"]["Attempt"][];
        };
        ActionReplayed: {
            /** @description The new run. */
            run: string;
        };
        ReplayFilter: {
            workflow?: string;
            subject?: string;
            /** @description The id of the event that started the run. */
            event?: string;
            /**
             * Format: date-time
             * @description Only runs that started at this instant or later.
             */
            from?: string;
            /**
             * Format: date-time
             * @description Only runs that started before this instant.
             */
            to?: string;
            /** @enum {string} */
            status?: "failed";
            /** @description The `next` of the page before. */
            cursor?: string;
            /** @description Must be true to replay with no filter. */
            all?: boolean;
            /**
             * Format: date-time
             * @description Only actions that had failed by this instant, as a dry run gives it.
             */
            asOf?: string;
            /** @description Only count, and say which would be held back. */
            dryRun?: boolean;
        };
        ActionsReplayed: {
            /** @description How many were sent, or would be. */
            replayed: number;
            /**
             * Format: date-time
             * @description From a dry run: send it with the replay, which then leaves later failures alone.
             */
            asOf?: string;
            /** @description The actions that match and were not sent, with what held each back. */
            held: components["schemas"]["HeldReplay"][];
            /** @description Not null when there is more: call again with it as `cursor`. */
            next: string | null;
        };
        HeldReplay: {
            action: string;
            /** @description cancelled_by_event, replaced, cancelled, subject_deleted, workflow_deleted, run_deleted, not_live or expired. */
            code: string;
            message: string;
        };
        DeadLetterPage: {
            items: components["schemas"]["DeadLetter"][];
            /** @description The cursor of the next page; null on the last one. */
            next: string | null;
        };
        DeadLetter: {
            id: string;
            /** @description `events` for a record from the workspace's public topic, `sources` for a source's input, else the inner topic. */
            topic: string;
            source?: string;
            reason: string;
            /** Format: date-time */
            at: string;
            key?: string;
            headers?: {
                [key: string]: string;
            };
            /** @description The size of the payload. */
            bytes: number;
            /** @description The start of the payload, read as UTF-8. */
            preview: string;
        };
        DeadLetterDetail: {
            id: string;
            /** @description `events` for a record from the workspace's public topic, `sources` for a source's input, else the inner topic. */
            topic: string;
            source?: string;
            reason: string;
            /** Format: date-time */
            at: string;
            key?: string;
            headers?: {
                [key: string]: string;
            };
            /** @description The size of the payload. */
            bytes: number;
            /** @description The start of the payload, read as UTF-8. */
            preview: string;
            /** @description In base64: the exact bytes, apart from masked credentials. */
            payload: string;
        };
        DeadLetterReplay: {
            source: string;
            /** @description The `next` of the page before. */
            cursor?: string;
        };
        ReplayedDeadLetters: {
            replayed: number;
            /** @description Those that still cannot be mapped, and stay. */
            failed: number;
            /** @description While it is not null, send the request again with it as `cursor`. */
            next: string | null;
        };
        Stats: {
            /** Format: date-time */
            from: string;
            /** Format: date-time */
            to: string;
            /** @enum {string} */
            bucket: "minute" | "hour" | "day";
            /** @description Running and waiting as of now; the others ended in the period, even if deleted since. */
            runs: {
                running: number;
                waiting: number;
                completed: number;
                completed_with_errors: number;
                cancelled: number;
                timed_out: number;
            };
            started: number;
            /** @description Runs that ended completed_with_errors or timed_out. */
            errors: number;
            lateness: components["schemas"]["Lateness"];
            /** @description Oldest first, empty ones included. */
            buckets: components["schemas"]["StatsBucket"][];
        };
        /** @description How long after their due time waits ended, rounded up by a tenth at most. */
        Lateness: {
            count: number;
            p50Ms: number | null;
            p99Ms: number | null;
        };
        StatsBucket: {
            /** Format: date-time */
            at: string;
            /** @description The runs that ended in it. */
            runs: {
                completed: number;
                completed_with_errors: number;
                cancelled: number;
                timed_out: number;
            };
            started: number;
            /** @description Runs that ended completed_with_errors or timed_out. */
            errors: number;
            lateness: components["schemas"]["Lateness"];
        };
        Backtest: {
            workflow: string;
            /** @description The published one. */
            version: number | null;
            /** @description The workspace's. */
            timezone: string;
            /** Format: date-time */
            since: string;
            /**
             * Format: date-time
             * @description How far events were played: the present, unless a limit came first.
             */
            until: string;
            /** @description False if a limit was reached, or events of the period were not kept. */
            complete: boolean;
            /** @description How many were played: those of the types that either version cares for. */
            events: number;
            runs: {
                published: number;
                draft: number;
            };
            calls: {
                published: number;
                draft: number;
            };
            /** @description A call may count as both moved and changed. */
            counts: {
                unchanged: number;
                added: number;
                dropped: number;
                moved: number;
                changed: number;
                broken: number;
                mended: number;
            };
            /** @description By kind and step. */
            differences: components["schemas"]["BacktestDifference"][];
            /** @description What it cannot know. */
            notes: {
                code: string;
                message: string;
            }[];
        };
        BacktestDifference: {
            /**
             * @description `broken`: the step fails only in the draft. `mended`: only in the published version.
             * @enum {string}
             */
            kind: "added" | "dropped" | "moved" | "changed" | "broken" | "mended";
            workflow: string;
            /** @description Null for a run that fails to start, or times out. */
            step: string | null;
            count: number;
            /** @description For `moved`: by how much the draft is later. */
            shiftMs?: {
                least: number;
                most: number;
            };
            examples: {
                event: {
                    id: string;
                    type: string;
                };
                subject?: string;
                /** @description The item's index in each loop around the step, outermost first. */
                indexes: number[];
                published?: components["schemas"]["BacktestOutcome"];
                draft?: components["schemas"]["BacktestOutcome"];
                /** @description For `changed`: the first ten values that differ. */
                fields?: {
                    path: string;
                    published?: unknown;
                    draft?: unknown;
                }[];
            }[];
        };
        BacktestOutcome: {
            /** Format: date-time */
            at: string;
            /** @description The action's kind, if there is a call. */
            kind?: string;
            /** @description As the simulator shows it, and masked as the log masks it. */
            request?: unknown;
            failure?: {
                code: string;
                message: string;
            };
        };
        /** @description An RFC 9457 problem. */
        Problem: {
            type: string;
            title: string;
            status: number;
            /** @description Stable: programs may depend on it. */
            code: string;
            detail: string;
            errors?: components["schemas"]["FieldError"][];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type Healthy = components['schemas']['Healthy'];
export type NewEvent = components['schemas']['NewEvent'];
export type AcceptedEvents = components['schemas']['AcceptedEvents'];
export type WorkflowSummary = components['schemas']['WorkflowSummary'];
export type Workflow = components['schemas']['Workflow'];
export type WorkflowDefinition = components['schemas']['WorkflowDefinition'];
export type WorkflowStep = components['schemas']['WorkflowStep'];
export type WorkflowVersion = components['schemas']['WorkflowVersion'];
export type FieldError = components['schemas']['FieldError'];
export type WorkflowVersionSummary = components['schemas']['WorkflowVersionSummary'];
export type WorkflowSwitch = components['schemas']['WorkflowSwitch'];
export type Switch = components['schemas']['Switch'];
export type WorkflowCheck = components['schemas']['WorkflowCheck'];
export type WorkflowTest = components['schemas']['WorkflowTest'];
export type TestRun = components['schemas']['TestRun'];
export type RunsMove = components['schemas']['RunsMove'];
export type RunsRepaired = components['schemas']['RunsRepaired'];
export type Source = components['schemas']['Source'];
export type SourceCheck = components['schemas']['SourceCheck'];
export type SourceSample = components['schemas']['SourceSample'];
export type MappedSample = components['schemas']['MappedSample'];
export type TakenWebhook = components['schemas']['TakenWebhook'];
export type WorkspaceSettings = components['schemas']['WorkspaceSettings'];
export type WorkspaceSettingsChange = components['schemas']['WorkspaceSettingsChange'];
export type Workspace = components['schemas']['Workspace'];
export type NewWorkspace = components['schemas']['NewWorkspace'];
export type CreatedWorkspace = components['schemas']['CreatedWorkspace'];
export type WorkspaceAllowances = components['schemas']['WorkspaceAllowances'];
export type Caller = components['schemas']['Caller'];
export type Key = components['schemas']['Key'];
export type NewKey = components['schemas']['NewKey'];
export type CreatedKey = components['schemas']['CreatedKey'];
export type Secret = components['schemas']['Secret'];
export type NewSecret = components['schemas']['NewSecret'];
export type SigningSecret = components['schemas']['SigningSecret'];
export type KeyRotation = components['schemas']['KeyRotation'];
export type AuditEntry = components['schemas']['AuditEntry'];
export type Wait = components['schemas']['Wait'];
export type Forecast = components['schemas']['Forecast'];
export type WaitOperated = components['schemas']['WaitOperated'];
export type NewTime = components['schemas']['NewTime'];
export type WaitFilter = components['schemas']['WaitFilter'];
export type WaitsOperated = components['schemas']['WaitsOperated'];
export type RefusedWait = components['schemas']['RefusedWait'];
export type WaitsPreview = components['schemas']['WaitsPreview'];
export type WaitEffect = components['schemas']['WaitEffect'];
export type WaitFilterWithNewTime = components['schemas']['WaitFilterWithNewTime'];
export type Pause = components['schemas']['Pause'];
export type NewPause = components['schemas']['NewPause'];
export type PausePreview = components['schemas']['PausePreview'];
export type SubjectAttributes = components['schemas']['SubjectAttributes'];
export type Erasure = components['schemas']['Erasure'];
export type ErasurePreview = components['schemas']['ErasurePreview'];
export type LaterCall = components['schemas']['LaterCall'];
export type ScheduledCall = components['schemas']['ScheduledCall'];
export type LiveSchedule = components['schemas']['LiveSchedule'];
export type Queue = components['schemas']['Queue'];
export type QueueReset = components['schemas']['QueueReset'];
export type Scenario = components['schemas']['Scenario'];
export type Simulation = components['schemas']['Simulation'];
export type ResolveRequest = components['schemas']['ResolveRequest'];
export type Resolution = components['schemas']['Resolution'];
export type OccurrencesRequest = components['schemas']['OccurrencesRequest'];
export type Occurrences = components['schemas']['Occurrences'];
export type Zone = components['schemas']['Zone'];
export type Zones = components['schemas']['Zones'];
export type EventLogPage = components['schemas']['EventLogPage'];
export type LoggedEvent = components['schemas']['LoggedEvent'];
export type LoggedEventBody = components['schemas']['LoggedEventBody'];
export type EventEffect = components['schemas']['EventEffect'];
export type EventLogTail = components['schemas']['EventLogTail'];
export type UnroutedEvents = components['schemas']['UnroutedEvents'];
export type SourceDelivery = components['schemas']['SourceDelivery'];
export type RunPage = components['schemas']['RunPage'];
export type Run = components['schemas']['Run'];
export type RunStep = components['schemas']['RunStep'];
export type RunDetail = components['schemas']['RunDetail'];
export type RunStepDetail = components['schemas']['RunStepDetail'];
export type Attempt = components['schemas']['Attempt'];
export type AttemptRequest = components['schemas']['AttemptRequest'];
export type AttemptAnswer = components['schemas']['AttemptAnswer'];
export type RunEvent = components['schemas']['RunEvent'];
export type LogCleared = components['schemas']['LogCleared'];
export type RunResume = components['schemas']['RunResume'];
export type RunsResume = components['schemas']['RunsResume'];
export type ActionPage = components['schemas']['ActionPage'];
export type Action = components['schemas']['Action'];
export type ActionDetail = components['schemas']['ActionDetail'];
export type ActionReplayed = components['schemas']['ActionReplayed'];
export type ReplayFilter = components['schemas']['ReplayFilter'];
export type ActionsReplayed = components['schemas']['ActionsReplayed'];
export type HeldReplay = components['schemas']['HeldReplay'];
export type DeadLetterPage = components['schemas']['DeadLetterPage'];
export type DeadLetter = components['schemas']['DeadLetter'];
export type DeadLetterDetail = components['schemas']['DeadLetterDetail'];
export type DeadLetterReplay = components['schemas']['DeadLetterReplay'];
export type ReplayedDeadLetters = components['schemas']['ReplayedDeadLetters'];
export type Stats = components['schemas']['Stats'];
export type Lateness = components['schemas']['Lateness'];
export type StatsBucket = components['schemas']['StatsBucket'];
export type Backtest = components['schemas']['Backtest'];
export type BacktestDifference = components['schemas']['BacktestDifference'];
export type BacktestOutcome = components['schemas']['BacktestOutcome'];
export type Problem = components['schemas']['Problem'];
export type $defs = Record<string, never>;
export interface operations {
    Health_live: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Healthy"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Health_ready: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Healthy"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Health_metrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Events_send: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewEvent"] | components["schemas"]["NewEvent"][];
                "application/cloudevents+json": components["schemas"]["NewEvent"] | components["schemas"]["NewEvent"][];
                "application/cloudevents-batch+json": components["schemas"]["NewEvent"] | components["schemas"]["NewEvent"][];
            };
        };
        responses: {
            /** @description Success. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AcceptedEvents"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workflows_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["WorkflowSummary"][];
                        /** @description The cursor of the next page; null on the last one. */
                        next: string | null;
                    };
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workflows_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workflow"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workflows_save: {
        parameters: {
            query?: {
                /** @description Also publish it. */
                publish?: string;
            };
            header?: {
                /** @description Answers 412 unless it still has one of these ETags, or with * unless it exists. */
                "If-Match"?: string;
                /** @description With *, answers 412 if it exists. */
                "If-None-Match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    [key: string]: unknown;
                };
                "application/yaml": {
                    [key: string]: unknown;
                };
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workflow"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workflows_delete: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answers 412 unless it still has one of these ETags, or with * unless it exists. */
                "If-Match"?: string;
                /** @description With *, answers 412 if it exists. */
                "If-None-Match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workflows_publish: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answers 412 unless it still has one of these ETags, or with * unless it exists. */
                "If-Match"?: string;
                /** @description With *, answers 412 if it exists. */
                "If-None-Match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workflow"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workflows_versions: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["WorkflowVersionSummary"][];
                        /** @description The cursor of the next page; null on the last one. */
                        next: string | null;
                    };
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workflows_version: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
                version: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkflowVersion"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workflows_switchWorkflow: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answers 412 unless it still has one of these ETags, or with * unless it exists. */
                "If-Match"?: string;
                /** @description With *, answers 412 if it exists. */
                "If-None-Match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WorkflowSwitch"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workflow"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workflows_switchStep: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answers 412 unless it still has one of these ETags, or with * unless it exists. */
                "If-Match"?: string;
                /** @description With *, answers 412 if it exists. */
                "If-None-Match"?: string;
            };
            path: {
                name: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Switch"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workflow"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Trials_check: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    [key: string]: unknown;
                };
                "application/yaml": {
                    [key: string]: unknown;
                };
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkflowCheck"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Trials_test: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WorkflowTest"];
            };
        };
        responses: {
            /** @description Success. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TestRun"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Moves_move: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RunsMove"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunsRepaired"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Sources_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Source"][];
                        /** @description The cursor of the next page; null on the last one. */
                        next: string | null;
                    };
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Sources_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Source"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Sources_put: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answers 412 unless it still has one of these ETags, or with * unless it exists. */
                "If-Match"?: string;
                /** @description With *, answers 412 if it exists. */
                "If-None-Match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    [key: string]: unknown;
                };
                "application/yaml": {
                    [key: string]: unknown;
                };
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Source"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Sources_delete: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answers 412 unless it still has one of these ETags, or with * unless it exists. */
                "If-Match"?: string;
                /** @description With *, answers 412 if it exists. */
                "If-None-Match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Samples_check: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    [key: string]: unknown;
                };
                "application/yaml": {
                    [key: string]: unknown;
                };
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SourceCheck"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Samples_test: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SourceSample"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MappedSample"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Hooks_take: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspace: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": unknown;
                "application/x-www-form-urlencoded": unknown;
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TakenWebhook"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Settings_get: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkspaceSettings"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Settings_put: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answers 412 unless it still has one of these ETags, or with * unless it exists. */
                "If-Match"?: string;
                /** @description With *, answers 412 if it exists. */
                "If-None-Match"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WorkspaceSettingsChange"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkspaceSettings"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Settings_patch: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answers 412 unless it still has one of these ETags, or with * unless it exists. */
                "If-Match"?: string;
                /** @description With *, answers 412 if it exists. */
                "If-None-Match"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WorkspaceSettingsChange"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkspaceSettings"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workspaces_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Workspace"][];
                        /** @description The cursor of the next page; null on the last one. */
                        next: string | null;
                    };
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workspaces_create: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewWorkspace"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedWorkspace"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workspaces_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workspace"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Workspaces_allow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WorkspaceAllowances"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workspace"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Caller_get: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Caller"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Keys_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Key"][];
                        /** @description The cursor of the next page; null on the last one. */
                        next: string | null;
                    };
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Keys_create: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewKey"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedKey"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Keys_revoke: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Secrets_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Secret"][];
                        /** @description The cursor of the next page; null on the last one. */
                        next: string | null;
                    };
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Secrets_get: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Secret"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Secrets_put: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answers 412 unless it still has one of these ETags, or with * unless it exists. */
                "If-Match"?: string;
                /** @description With *, answers 412 if it exists. */
                "If-None-Match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewSecret"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Secret"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Secrets_delete: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answers 412 unless it still has one of these ETags, or with * unless it exists. */
                "If-Match"?: string;
                /** @description With *, answers 412 if it exists. */
                "If-None-Match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SigningSecret_get: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SigningSecret"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    SigningSecret_rotate: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answers 412 unless it still has one of these ETags, or with * unless it exists. */
                "If-Match"?: string;
                /** @description With *, answers 412 if it exists. */
                "If-None-Match"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /**
                     * @description False ends the previous secret at once.
                     * @default true
                     */
                    keepPrevious?: boolean;
                };
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    /** @description For If-Match. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SigningSecret"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Rotation_rotate: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeyRotation"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Audit_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
                /** @description Such as `wait.cancel`, or `wait` for all that begin so. */
                action?: string;
                /** @description A key's name or id. The root key's is `root`. */
                key?: string;
                /** @description Only changes at this instant or later. */
                from?: string;
                /** @description Only changes before this instant. */
                to?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["AuditEntry"][];
                        /** @description The cursor of the next page; null on the last one. */
                        next: string | null;
                    };
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Waits_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
                workflow?: string;
                step?: string;
                subject?: string;
                run?: string;
                /** @description Only what this pause holds */
                pause?: string;
                dueBefore?: string;
                dueAfter?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Wait"][];
                        /** @description The cursor of the next page; null on the last one. */
                        next: string | null;
                    };
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Waits_forecast: {
        parameters: {
            query?: {
                workflow?: string;
                hours?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Forecast"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Waits_cancel: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WaitOperated"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Waits_runNow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WaitOperated"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Waits_reschedule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewTime"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WaitOperated"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Waits_cancelAll: {
        parameters: {
            query?: {
                workflow?: string;
                step?: string;
                subject?: string;
                run?: string;
                /** @description Only what this pause holds */
                pause?: string;
                dueBefore?: string;
                dueAfter?: string;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WaitFilter"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WaitsOperated"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Waits_runAllNow: {
        parameters: {
            query?: {
                workflow?: string;
                step?: string;
                subject?: string;
                run?: string;
                /** @description Only what this pause holds */
                pause?: string;
                dueBefore?: string;
                dueAfter?: string;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WaitFilter"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WaitsOperated"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Waits_rescheduleAll: {
        parameters: {
            query?: {
                workflow?: string;
                step?: string;
                subject?: string;
                run?: string;
                /** @description Only what this pause holds */
                pause?: string;
                dueBefore?: string;
                dueAfter?: string;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WaitFilterWithNewTime"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WaitsOperated"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Pauses_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Pause"][];
                        /** @description The cursor of the next page; null on the last one. */
                        next: string | null;
                    };
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Pauses_begin: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewPause"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Pause"] | components["schemas"]["PausePreview"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Pauses_end: {
        parameters: {
            query?: {
                /** @description By default the pause's own, or no limit */
                perSecond?: number;
                /** @description Only say what would go */
                dryRun?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Pause"] | components["schemas"]["PausePreview"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Subjects_read: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SubjectAttributes"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Subjects_replace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SubjectAttributes"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SubjectAttributes"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Subjects_remove: {
        parameters: {
            query?: {
                /** @description Also remove the subject's runs, events and dead letters from all that is stored. For an admin. */
                erase?: string;
                /** @description With `erase`: only count the runs. */
                dryRun?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Erased, or counted. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erasure"] | components["schemas"]["ErasurePreview"];
                };
            };
            /** @description The erasure goes on. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erasure"];
                };
            };
            /** @description Success. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Subjects_merge: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SubjectAttributes"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SubjectAttributes"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Subjects_erasure: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erasure"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Calls_read: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScheduledCall"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Calls_put: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                key: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["LaterCall"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScheduledCall"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Calls_cancel: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScheduledCall"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Schedules_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["LiveSchedule"][];
                        /** @description The cursor of the next page; null on the last one. */
                        next: string | null;
                    };
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Schedules_read: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workflow: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LiveSchedule"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Schedules_runNow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workflow: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LiveSchedule"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Schedules_cancel: {
        parameters: {
            query?: {
                /** @description Only if the pending tick is this one, so that a repeat drops no other */
                at?: string;
            };
            header?: never;
            path: {
                workflow: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LiveSchedule"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Queues_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["Queue"][];
                        /** @description The cursor of the next page; null on the last one. */
                        next: string | null;
                    };
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Queues_reset: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["QueueReset"];
            };
        };
        responses: {
            /** @description Success. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Simulations_simulate: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Scenario"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Simulation"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Time_resolve: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ResolveRequest"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Resolution"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Time_occurrences: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["OccurrencesRequest"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Occurrences"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Time_zone: {
        parameters: {
            query: {
                /** @description Whatever a `timezone` takes. */
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Zone"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Time_zones: {
        parameters: {
            query?: {
                /** @description The start of a city, a region or a name such as Pacific Time. */
                search?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Zones"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    EventLog_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
                id?: string;
                type?: string;
                subject?: string;
                source?: string;
                /** @description Only events that were accepted at this instant or later. */
                from?: string;
                /** @description Only events that were accepted before this instant. */
                to?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventLogPage"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    EventLog_tail: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `cursor` of the answer before. Without it, the newest events. */
                cursor?: string;
                id?: string;
                type?: string;
                subject?: string;
                source?: string;
                /** @description Only events that were accepted at this instant or later. */
                from?: string;
                /** @description Only events that were accepted before this instant. */
                to?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventLogTail"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    EventLog_unrouted: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UnroutedEvents"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Deliveries_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
                source?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        items: components["schemas"]["SourceDelivery"][];
                        /** @description The cursor of the next page; null on the last one. */
                        next: string | null;
                    };
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Runs_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
                workflow?: string;
                subject?: string;
                /** @description The id of the event that started the run. */
                event?: string;
                /** @description Only runs that started at this instant or later. */
                from?: string;
                /** @description Only runs that started before this instant. */
                to?: string;
                /** @description `errors` is completed_with_errors or timed_out, as in /v1/stats. */
                status?: "running" | "waiting" | "completed" | "completed_with_errors" | "cancelled" | "timed_out" | "errors";
                /** @description Only runs that ended at this instant or later. */
                endedFrom?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunPage"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Runs_clear: {
        parameters: {
            query: {
                workflow: string;
                /** @description Only the runs that had started by this instant, as a dry run gives it. */
                asOf?: string;
                /** @description Only count. */
                dryRun?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LogCleared"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Runs_read: {
        parameters: {
            query?: {
                /** @description The most steps in one page. */
                limit?: number;
                /** @description The `nextSteps` of the page before. */
                cursor?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunDetail"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Runs_delete: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Resumes_resume: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RunResume"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunsRepaired"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Resumes_resumeAll: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RunsResume"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunsRepaired"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Actions_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
                workflow?: string;
                subject?: string;
                /** @description The id of the event that started the run. */
                event?: string;
                /** @description Only runs that started at this instant or later. */
                from?: string;
                /** @description Only runs that started before this instant. */
                to?: string;
                status?: "pending" | "delayed" | "in_progress" | "completed" | "completed_with_errors" | "skipped" | "failed" | "cancelled";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ActionPage"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Actions_read: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ActionDetail"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Actions_replay: {
        parameters: {
            query?: {
                /** @description Only if this run is still its latest replay, or with `none` if it has none. A repeat is then refused. */
                replayedAs?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ActionReplayed"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Actions_replayAll: {
        parameters: {
            query?: {
                workflow?: string;
                subject?: string;
                /** @description The id of the event that started the run. */
                event?: string;
                /** @description Only runs that started at this instant or later. */
                from?: string;
                /** @description Only runs that started before this instant. */
                to?: string;
                status?: "failed";
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReplayFilter"];
            };
        };
        responses: {
            /** @description Success. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ActionsReplayed"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    DeadLetters_list: {
        parameters: {
            query?: {
                /** @description The most items in one page. */
                limit?: number;
                /** @description The `next` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeadLetterPage"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    DeadLetters_read: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeadLetterDetail"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    DeadLetters_delete: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    DeadLetters_replay: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    DeadLetters_replayAll: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeadLetterReplay"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReplayedDeadLetters"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Stats_read: {
        parameters: {
            query?: {
                workflow?: string;
                /** @description By default a day before `to`. Rounded down to a whole bucket. */
                from?: string;
                /** @description By default now. Rounded up to a whole bucket. */
                to?: string;
                /** @description By default one that suits the period. Minutes are kept for two days. */
                bucket?: "minute" | "hour" | "day";
                /** @description Days are those of this zone, to the whole hour of UTC, and 93 at most. By default UTC. */
                timezone?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Stats"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    Backtests_backtest: {
        parameters: {
            query?: {
                /** @description A duration back from now, or a date or instant. Dates are in the zone of the workspace. */
                since?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    [key: string]: unknown;
                };
                "application/yaml": {
                    [key: string]: unknown;
                };
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Backtest"];
                };
            };
            /** @description A refusal or a failure. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
