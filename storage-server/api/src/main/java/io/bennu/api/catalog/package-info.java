/**
 * Table definitions and the rules for changing them, shared by every store. Start with
 * {@link io.bennu.api.catalog.TableSchema}.
 */
package io.bennu.api.catalog;
