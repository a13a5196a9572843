// Diceserver is a small HTTP service that rolls dice and gives odds, with one game of Cowl for each table.
//
//	go run ./examples/diceserver -port 8036
//	curl -X PUT localhost:8036/tables/friday
//	curl localhost:8036/tables/friday/roll -d '{"code": "3d6 + 2"}'
//
// It has no accounts, so it listens on loopback only.
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"
)

func main() {
	port := flag.Int("port", 8036, "the port to listen on; 0 takes a free one")
	game := flag.String("rules", "supers3d6", "the built-in ruleset to play")
	flag.Parse()
	log.Fatal(serve(*port, *game))
}

func serve(port int, game string) error {
	rules, err := loadRules(context.Background(), game)
	if err != nil {
		return err
	}
	listener, err := listen(port)
	if err != nil {
		return err
	}
	log.Printf("%s is at http://%s", rules.Title(), listener.Addr())
	server := &http.Server{
		Handler:      newService(rules).handler(),
		ReadTimeout:  5 * time.Second,
		WriteTimeout: 5*time.Second + requestTime,
		IdleTimeout:  time.Minute,
	}
	return server.Serve(listener)
}

func listen(port int) (net.Listener, error) {
	return net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
}
