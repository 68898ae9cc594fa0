/** The errors that every layer reports, each with its SQLState. */
package io.bennu.api.error;
