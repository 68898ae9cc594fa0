package io.bennu.api.admin;

/**
 * A call of {@link io.bennu.api.Store#administer}. Each subject is a sealed interface of records,
 * and each record says which {@link AdminReply} answers it.
 */
public sealed interface AdminRequest
    permits AccountRequest,
        BackupRequest,
        CheckRequest,
        CopyRequest,
        MonitorRequest,
        SightRequest {}
