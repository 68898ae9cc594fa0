package io.bennu.api.activity;

import java.time.Instant;

/**
 * A statement that has ended, and took long. A text is empty if there is none.
 *
 * @param millis without the time that it waited for its client
 * @param sqlState that of its failure
 */
public record SlowQuery(
    long sessionId,
    long userId,
    String user,
    String tenant,
    String client,
    String application,
    Instant started,
    long millis,
    String sqlState,
    String sql) {}
