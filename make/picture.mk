.PHONY: picture
picture: ## redraw the README's picture
	$(need_go)
	go -C kernel run ./cmd/picture ../docs/coarsening.png
