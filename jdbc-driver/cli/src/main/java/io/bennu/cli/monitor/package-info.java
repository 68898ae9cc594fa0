/**
 * What a server tells its operator: the log, {@code /metrics} and {@code /health}. Start with
 * {@link io.bennu.cli.monitor.ServerLog} and {@link io.bennu.cli.monitor.MonitorPages}. Only this
 * package knows Micrometer, which is loaded only for a server with an HTTP port.
 */
package io.bennu.cli.monitor;
