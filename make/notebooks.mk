.PHONY: notebooks
notebooks: setup ## execute the course in place, or only NOTEBOOK=path
	@if [ -n "$$NOTEBOOK" ]; then set -- "$$NOTEBOOK"; else set -- notebooks/*.ipynb; fi; \
	$(RUN) jupyter nbconvert --to notebook --execute --inplace "$$@"
