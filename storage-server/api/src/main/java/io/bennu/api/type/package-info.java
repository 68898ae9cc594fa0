/**
 * SQL types and their values. Start with {@link io.bennu.api.type.DataType}.
 *
 * <p>A value has two forms: boxed ({@link io.bennu.api.type.Values}) and stored
 * ({@link io.bennu.api.type.StoredForm}). A stored value is a long or a byte string whose natural
 * order is the SQL order, so that comparing, hashing and sorting need no knowledge of types.
 */
package io.bennu.api.type;
