// Package e2e tests the notebook environment as a user meets it: through make, a
// real JupyterLab and headless Chromium. `make test` sets it up and runs these tests.
package e2e
