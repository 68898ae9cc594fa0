/**
 * What a session may ask of a store besides plans, commits and DDL. Start with
 * {@link io.bennu.api.admin.AdminRequest}.
 *
 * <p>Requests and replies cross the wire in the format of {@link io.bennu.api.io.RecordCodec}, so
 * their components are limited to the types that it knows. None names a file of the server.
 */
package io.bennu.api.admin;
