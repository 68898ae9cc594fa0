/**
 * What a running database shows of itself: the rows of the SYSTEM views about its storage, and the
 * figures behind its metrics. Start with {@link io.bennu.engine.monitor.StorageViews}.
 */
package io.bennu.engine.monitor;
