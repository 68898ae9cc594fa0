/**
 * Orders, checks, logs and publishes commits. Start with {@link io.bennu.engine.commit.Committer}.
 *
 * <p>A commit is applied to the deltas under one lock, where the next commit's checks can see it,
 * and is hidden from reads by its number until its log record is durable.
 */
package io.bennu.engine.commit;
