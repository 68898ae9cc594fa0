package io.bennu.api.admin;

import io.bennu.api.catalog.ObjectVersion;

/** The answer to a {@link SightRequest}. */
public sealed interface SightReply extends AdminReply {
  /** A plan that names it is stale once the user's grants are other ones. */
  record Grants(ObjectVersion version) implements SightReply {}

  /** Whether the user's grants on any of the tables leave out families, if it has any others. */
  record Tables(boolean partial) implements SightReply {}
}
